package dev.sheaf.protocol.internal.cron;

import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.time.ZoneId;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An entry as its user puts it.
 *
 * @param timezone null for that of its group
 * @param paused null to leave that as it is
 * @param job an enqueue, as compact JSON
 */
public record EntryDefinition(
    String name,
    String expression,
    @Nullable String timezone,
    @Nullable Boolean paused,
    String job) {
  /** What it counts against {@link CronLimits#BYTES_IN_GROUP}. */
  public int bytes() {
    return Utf8.length(name + expression + Objects.toString(timezone, "")) + Utf8.length(job);
  }

  /**
   * Checks all but the job, which only the service can judge, since it has the defaults.
   *
   * @return the first tick after {@code now}
   * @throws Refusal with the field at fault
   */
  public long check(@Nullable String groupZone, long now) {
    CronLimits.checkName("name", name);
    long first = CronExpression.parse(expression).next(now, zone(groupZone));
    if (first == CronExpression.NEVER) {
      throw Refusal.of(
          "expression",
          Json.quote(expression) + " would never fire: no such date and time ever comes");
    }
    return first;
  }

  /** Throws {@link Refusal}. */
  public ZoneId zone(@Nullable String groupZone) {
    return CronZones.named(zoneName(groupZone));
  }

  /** Its own zone, or else its group's, or else UTC. */
  public String zoneName(@Nullable String groupZone) {
    return timezone != null ? timezone : Objects.requireNonNullElse(groupZone, CronZones.UTC);
  }

  /** As it is stored, where a {@link PauseState} says whether it is paused. */
  public EntryDefinition withoutPaused() {
    return new EntryDefinition(name, expression, timezone, null, job);
  }
}
