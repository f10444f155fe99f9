package dev.sheaf.client;

import dev.sheaf.protocol.internal.cron.CronZones;
import dev.sheaf.protocol.internal.cron.EntryDefinition;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * An enqueue, and the times at which the service is to send it. Put it in a {@link CronGroup},
 * which is when it is checked. Immutable; each setter returns a copy.
 */
public final class CronEntry {
  private final EntryDefinition definition;

  private CronEntry(EntryDefinition definition) {
    this.definition = definition;
  }

  /**
   * An entry in its group's zone.
   *
   * @param name unique within its group
   * @param expression five fields, such as {@code 30 6 * * MON-FRI}, or six with the seconds first
   * @param job with no {@code run_at} or idempotency key
   */
  public static CronEntry of(String name, String expression, Enqueue job) {
    return new CronEntry(new EntryDefinition(name, expression, null, null, job.toJson()));
  }

  /** A zone of its own, which must have an IANA name or be UTC. */
  public CronEntry timezone(ZoneId zone) {
    return with(CronZones.nameOf(zone), definition.paused());
  }

  /** Putting it then pauses or resumes it. By default it stays as it is, and a new one runs. */
  public CronEntry paused(boolean paused) {
    return with(definition.timezone(), paused);
  }

  EntryDefinition definition() {
    return definition;
  }

  private CronEntry with(@Nullable String zone, @Nullable Boolean paused) {
    return new CronEntry(
        new EntryDefinition(
            definition.name(), definition.expression(), zone, paused, definition.job()));
  }
}
