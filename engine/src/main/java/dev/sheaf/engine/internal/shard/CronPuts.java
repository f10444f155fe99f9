package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.route.ScheduledJobCheck;
import dev.sheaf.engine.internal.shard.state.Schedules;
import dev.sheaf.protocol.internal.cron.CronLimits;
import dev.sheaf.protocol.internal.cron.EntryDefinition;
import dev.sheaf.protocol.internal.cron.EntryView;
import dev.sheaf.protocol.internal.cron.GroupDefinition;
import dev.sheaf.protocol.internal.cron.PauseState;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Puts a group of schedules, or one entry. All is checked before anything is changed, and a mistake
 * throws {@link Refusal}. An entry keeps its next tick unless its expression or zone changes.
 */
final class CronPuts {
  private final Schedules schedules;
  private final ScheduledJobCheck jobs;
  private final String name;
  private final Schedules.@Nullable Group stored;
  private final Schedules.Group before;
  private final long now;

  CronPuts(ShardContext shard, String group, long now) {
    this.schedules = shard.schedules;
    this.jobs = new ScheduledJobCheck(shard.outlet.configuration(), shard.layout.directQueues());
    this.name = CronLimits.checkName("the group's name", group);
    this.stored = schedules.group(group);
    this.before = stored != null ? stored : Schedules.Group.empty(group);
    this.now = now;
  }

  void group(GroupDefinition definition) {
    Map<String, Schedules.Entry> earlier = new LinkedHashMap<>();
    schedules.entriesOf(name).forEach(entry -> earlier.put(entry.name(), entry));
    List<Schedules.Entry> entries = new ArrayList<>();
    definition
        .checked(now)
        .forEachEntry(
            entry ->
                entries.add(
                    made(entry, earlier.get(entry.name()), definition.timezone(), entries.size())));
    save(
        new Schedules.Group(
            name,
            definition.timezone(),
            before.pause().set(definition.paused(), now),
            entries.size(),
            definition.entries().stream().mapToLong(EntryDefinition::bytes).sum(),
            entries.size()));
    entries.forEach(
        entry -> schedules.replace(name, entry.name(), earlier.remove(entry.name()), entry));
    earlier.values().forEach(dropped -> schedules.replace(name, dropped.name(), dropped, null));
  }

  void entry(EntryDefinition definition) {
    Schedules.Entry earlier = schedules.entry(name, definition.name());
    Schedules.Entry entry =
        made(
            definition,
            earlier,
            before.timezone(),
            earlier != null ? earlier.place() : before.places());
    save(
        earlier == null
            ? before.resized(1, definition.bytes())
            : before.resized(0, (long) definition.bytes() - earlier.view().definition().bytes()));
    schedules.replace(name, entry.name(), earlier, entry);
  }

  /** Does nothing if there is no such group. */
  void zone(@Nullable String timezone, @Nullable Boolean paused) {
    if (stored != null) {
      List<EntryDefinition> entries =
          schedules.entriesOf(name).stream().map(entry -> entry.view().definition()).toList();
      group(new GroupDefinition(timezone, paused, entries));
    }
  }

  private Schedules.Entry made(
      EntryDefinition definition,
      Schedules.@Nullable Entry earlier,
      @Nullable String groupZone,
      long place) {
    EntryView old = earlier == null ? null : earlier.view();
    long lastAt = old == null ? 0 : old.lastAt();
    // The shard may have moved to a machine whose clock is behind.
    long nextAt = definition.check(groupZone, Math.max(now, lastAt));
    if (old != null
        && (old.nextAt() <= now || ticksAlike(old.definition(), definition, groupZone))) {
      nextAt = old.nextAt();
    }
    PauseState pause = old == null ? PauseState.NEVER_PAUSED : old.pause();
    return new Schedules.Entry(
        new EntryView(
            definition.withoutPaused(), pause.set(definition.paused(), now), nextAt, lastAt),
        place,
        jobs.check(definition.job(), now));
  }

  private boolean ticksAlike(EntryDefinition old, EntryDefinition put, @Nullable String groupZone) {
    return old.expression().equals(put.expression())
        && old.zoneName(before.timezone()).equals(put.zoneName(groupZone));
  }

  private void save(Schedules.Group after) {
    CronLimits.checkGroup(after.entries(), after.bytes());
    long others = schedules.weight() - (stored == null ? 0 : stored.weight());
    if (others + after.weight() > CronLimits.ENTRIES_IN_SHARD) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "entries",
          "the group's shard would pass its limit of %d entries; its other groups have %d"
              .formatted(CronLimits.ENTRIES_IN_SHARD, others));
    }
    schedules.replace(name, stored, after);
  }
}
