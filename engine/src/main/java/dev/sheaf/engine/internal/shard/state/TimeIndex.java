package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.wire.Out;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Jobs in order of a time. All are stored, and the first ones are also in memory. The store is only
 * ever read onwards from the last entry in memory, because a seek from the start would have to skip
 * the deletion markers of all the jobs that have left.
 */
public final class TimeIndex {
  /** Ties go to the older job. */
  public record Entry(long at, long serial) implements Comparable<Entry> {
    static Entry atEndOf(byte[] key) {
      return new Entry(Table.numberFromEnd(key, 1), Table.numberFromEnd(key, 0));
    }

    byte[] keyAfter(byte[] start) {
      return new Out(start.length + 16).raw(start).fixed(at).fixed(serial).toBytes();
    }

    @Override
    public int compareTo(Entry other) {
      return at != other.at ? Long.compare(at, other.at) : Long.compare(serial, other.serial);
    }
  }

  private static final Entry BEFORE_ALL = new Entry(0, 0);
  private static final Entry AFTER_ALL = new Entry(Long.MAX_VALUE, Long.MAX_VALUE);

  private final BufferedStore store;
  private final byte[] start;
  private final IntSupplier capacity;
  private final NavigableSet<Entry> head = new TreeSet<>();

  /** Every entry up to this one is in {@link #head}. */
  private Entry frontier;

  TimeIndex(BufferedStore store, byte[] start, boolean empty, IntSupplier capacity) {
    this.store = store;
    this.start = start;
    this.capacity = capacity;
    this.frontier = empty ? AFTER_ALL : BEFORE_ALL;
  }

  public @Nullable Entry first() {
    return head().isEmpty() ? null : head.first();
  }

  /** The first entries: all of them, or at least a quarter of the capacity. */
  NavigableSet<Entry> head() {
    int wanted = capacity.getAsInt();
    if (!frontier.equals(AFTER_ALL) && 4 * head.size() < wanted) {
      store.scan(
          SerialPages.key(setOf(frontier), frontier.serial),
          Table.after(start),
          false,
          (key, value) ->
              SerialPages.visit(
                  key,
                  value,
                  serial -> {
                    Entry entry = new Entry(Table.numberFromEnd(key, 1), serial);
                    if (entry.compareTo(frontier) > 0) {
                      head.add(entry);
                    }
                    return head.size() < wanted;
                  }));
      frontier = head.size() < wanted ? AFTER_ALL : head.last();
    }
    return head;
  }

  /** Like {@link #head()}, for a caller who knows the size. That spares a scan past the end. */
  NavigableSet<Entry> head(int size) {
    if (head.size() == size || head().size() == size) {
      frontier = AFTER_ALL;
    }
    return head;
  }

  /** The latest entries after one time and up to another, as many as {@code limit}. */
  List<Entry> latestBetween(long after, long upTo, int limit) {
    List<Entry> entries = new ArrayList<>();
    store.scan(
        setOf(new Entry(after + 1, 0)).toBytes(),
        Table.after(setOf(new Entry(upTo, 0)).toBytes()),
        true,
        (key, value) ->
            SerialPages.visit(
                key,
                value,
                serial ->
                    entries.add(new Entry(Table.numberFromEnd(key, 1), serial))
                        && entries.size() < limit));
    return entries;
  }

  /** Moves a job from one time to another. Either may be {@link IndexEntries#NOWHERE}. */
  void move(long serial, long from, long to) {
    if (from != to && from != IndexEntries.NOWHERE) {
      remove(new Entry(from, serial));
    }
    if (from != to && to != IndexEntries.NOWHERE) {
      add(new Entry(to, serial));
    }
  }

  void add(Entry entry) {
    if (hasNoneInPageOf(entry)) {
      SerialPages.begin(store, setOf(entry), entry.serial);
    } else {
      SerialPages.set(store, setOf(entry), entry.serial, true);
    }
    if (entry.compareTo(frontier) <= 0) {
      head.add(entry);
      while (head.size() > capacity.getAsInt()) {
        head.pollLast();
        frontier = head.last();
      }
    }
  }

  void remove(Entry entry) {
    SerialPages.set(store, setOf(entry), entry.serial, false);
    head.remove(entry);
  }

  /** False if it would have to ask the store. */
  private boolean hasNoneInPageOf(Entry entry) {
    Entry last = new Entry(entry.at, SerialPages.highest(entry.serial));
    if (last.compareTo(frontier) > 0) {
      return false;
    }
    Entry near = head.floor(last);
    return near == null || near.at != entry.at || near.serial < SerialPages.lowest(entry.serial);
  }

  /** The jobs that have the entry's time. */
  private Out setOf(Entry entry) {
    return new Out(start.length + 16).raw(start).fixed(entry.at);
  }
}
