package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.cron.CronExpression;
import dev.sheaf.protocol.internal.cron.EntryView;
import dev.sheaf.protocol.internal.cron.PauseState;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Tagged;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A shard's groups of schedules, their entries, and the index of the entries' next ticks. All are
 * only in the store, so that entries cost nothing between their ticks.
 */
public final class Schedules {
  /**
   * A group without its entries.
   *
   * @param bytes what they count against the limit
   * @param places above the place of each of them
   */
  public record Group(
      String name,
      @Nullable String timezone,
      PauseState pause,
      int entries,
      long bytes,
      long places) {
    public static Group empty(String name) {
      return new Group(name, null, PauseState.NEVER_PAUSED, 0, 0, 0);
    }

    public Group with(PauseState changed) {
      return new Group(name, timezone, changed, entries, bytes, places);
    }

    public Group resized(int moreEntries, long moreBytes) {
      return new Group(
          name,
          timezone,
          pause,
          entries + moreEntries,
          bytes + moreBytes,
          places + Math.max(0, moreEntries));
    }

    /** What it counts against the shard's limit. */
    public int weight() {
      return Math.max(1, entries);
    }
  }

  /**
   * An entry.
   *
   * @param place orders the entries of a group
   * @param orderKey that of its job
   */
  public record Entry(EntryView view, long place, @Nullable String orderKey) {
    public String name() {
      return view.definition().name();
    }

    public Entry with(PauseState pause, long nextAt, long lastAt) {
      return new Entry(new EntryView(view.definition(), pause, nextAt, lastAt), place, orderKey);
    }
  }

  /** Names an entry whose tick has come. */
  public record Due(String group, String entry) {}

  private static final long UNCOUNTED = -1;

  private final BufferedStore store;

  /** No tick in the index is earlier. Scans start here, past the deletion markers of old ticks. */
  private long earliest;

  private long entries = UNCOUNTED;
  private long weight;

  public Schedules(BufferedStore store) {
    this.store = store;
  }

  public @Nullable Group group(String name) {
    byte[] value = store.get(groupKey(name));
    return value == null ? null : Tagged.read(Table.open(value), Group.class);
  }

  /** At most so many groups after the one named, in the order of their keys. */
  public List<Group> groupsAfter(@Nullable String name, int most) {
    byte[] start = Table.CRON_GROUP.key().toBytes();
    List<Group> groups = new ArrayList<>();
    store.scan(
        name == null ? start : Table.after(groupKey(name)),
        Table.after(start),
        false,
        (key, value) ->
            groups.add(Tagged.read(Table.open(value), Group.class)) && groups.size() < most);
    return groups;
  }

  public @Nullable Entry entry(String group, String name) {
    byte[] value = store.get(entryKey(group, name));
    return value == null ? null : Tagged.read(Table.open(value), Entry.class);
  }

  /** In the order in which they were put. */
  public List<Entry> entriesOf(String group) {
    List<Entry> all = new ArrayList<>();
    store.forEach(
        Table.CRON_ENTRY.key().text(group).toBytes(),
        (key, value) -> all.add(Tagged.read(Table.open(value), Entry.class)));
    all.sort(Comparator.comparingLong(Entry::place));
    return all;
  }

  /** Null before stands for a new group, and null after for one that is deleted. */
  public void replace(String name, @Nullable Group before, @Nullable Group after) {
    count();
    tally(before, -1);
    tally(after, 1);
    write(groupKey(name), before, after);
  }

  /** Likewise for an entry. Its group's counts are the caller's to change. */
  public void replace(String group, String name, @Nullable Entry before, @Nullable Entry after) {
    write(entryKey(group, name), before, after);
    if (before != null && after != null && before.view.nextAt() == after.view.nextAt()) {
      return;
    }
    if (before != null) {
      store.delete(tickKey(before.view.nextAt()).text(group).text(name).toBytes());
    }
    if (after != null) {
      store.insert(tickKey(after.view.nextAt()).text(group).text(name).toBytes(), Table.present());
      earliest = Math.min(earliest, after.view.nextAt());
    }
  }

  /** At most so many of the entries whose tick has come, the earliest first. */
  public List<Due> due(long now, int most) {
    if (now < earliest) {
      return List.of();
    }
    List<Due> due = new ArrayList<>();
    byte[] low = tickKey(earliest).toBytes();
    earliest = CronExpression.NEVER;
    store.scan(
        low,
        Table.after(Table.CRON_TICK.key().toBytes()),
        false,
        (key, value) -> {
          Table.open(value);
          In rest = new In(key, 1, key.length);
          long at = rest.fixed();
          earliest = Math.min(earliest, at);
          return at <= now && due.add(new Due(rest.text(), rest.text())) && due.size() < most;
        });
    return due;
  }

  /** A time before which no entry ticks. */
  public long quietUntil() {
    return earliest;
  }

  public long entryCount() {
    count();
    return entries;
  }

  /** The sum of the groups' {@linkplain Group#weight weights}. */
  public long weight() {
    count();
    return weight;
  }

  private void count() {
    if (entries == UNCOUNTED) {
      List<Group> all = groupsAfter(null, Integer.MAX_VALUE);
      entries = 0;
      all.forEach(group -> tally(group, 1));
    }
  }

  private void tally(@Nullable Group group, long sign) {
    if (group != null) {
      entries += sign * group.entries;
      weight += sign * group.weight();
    }
  }

  private void write(byte[] key, @Nullable Object before, @Nullable Object after) {
    if (after == null) {
      store.delete(key);
    } else if (!after.equals(before)) {
      store.set(key, Table.encode(after), before != null);
    }
  }

  private static byte[] groupKey(String name) {
    return Table.CRON_GROUP.key().text(name).toBytes();
  }

  private static byte[] entryKey(String group, String name) {
    return Table.CRON_ENTRY.key().text(group).text(name).toBytes();
  }

  private static Out tickKey(long at) {
    return Table.CRON_TICK.key().fixed(at);
  }
}
