package dev.sheaf.client;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.ViewedEntry;
import dev.sheaf.protocol.internal.cron.CronZones;
import dev.sheaf.protocol.internal.cron.GroupDefinition;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A named group of schedules, from {@link SheafClient#cron}. The service enqueues each entry's job
 * at each of its ticks, exactly once. After an outage an entry fires once, and not once for each
 * tick that it missed.
 *
 * <p>Each call asks the service, and waits. A mistake throws {@link SheafException} with the field
 * and the cause, and changes nothing.
 */
public final class CronGroup {
  private final CronQueries crons;
  private final String name;

  CronGroup(CronQueries crons, String name) {
    this.crons = crons;
    this.name = name;
  }

  /** Like {@link #put(ZoneId, List)}, in UTC. */
  public List<CronStatus> put(CronEntry... entries) {
    return replace(null, List.of(entries));
  }

  /**
   * Makes the group, or replaces all its entries, of which it may have 1,000. Putting the same
   * entries again neither fires nor skips anything, and ends no pause. So every instance of an
   * application may do it at its start.
   *
   * @param zone for the entries that have none of their own
   */
  public List<CronStatus> put(ZoneId zone, List<CronEntry> entries) {
    return replace(CronZones.nameOf(zone), entries);
  }

  /** Makes or replaces one entry, and leaves the others. It makes the group if there is none. */
  public void putEntry(CronEntry entry) {
    Channel.ask(() -> crons.put(name, entry.definition(), false));
  }

  /** In the order in which they were put. Empty if there is no such group. */
  public List<CronStatus> entries() {
    return Channel.ask(() -> crons.get(name, null)).map(ViewedEntry::allOf).orElse(List.of());
  }

  /** Lets the group's ticks pass, and says whether there is such a group. */
  public boolean pause() {
    return setPaused(null, true);
  }

  /** Likewise for one entry. */
  public boolean pause(String entry) {
    return setPaused(requireNonNull(entry), true);
  }

  /** Goes on with the next tick, and says whether there is such a group. Paused entries stay so. */
  public boolean resume() {
    return setPaused(null, false);
  }

  /** Likewise for one entry. */
  public boolean resume(String entry) {
    return setPaused(requireNonNull(entry), false);
  }

  /** Deletes the group, and says whether there was one. The jobs that it has enqueued stay. */
  public boolean delete() {
    return Channel.ask(() -> crons.delete(name, null));
  }

  /** Likewise for one entry. */
  public boolean delete(String entry) {
    return Channel.ask(() -> crons.delete(name, requireNonNull(entry)));
  }

  private List<CronStatus> replace(@Nullable String zone, List<CronEntry> entries) {
    GroupDefinition group =
        new GroupDefinition(zone, null, entries.stream().map(CronEntry::definition).toList());
    return ViewedEntry.allOf(Channel.ask(() -> crons.put(name, group)));
  }

  private boolean setPaused(@Nullable String entry, boolean paused) {
    return Channel.ask(() -> crons.setPaused(name, entry, paused)).isPresent();
  }
}
