package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.wire.Out;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * How many of one lane's ready jobs are due in each span of time. Deadlines far down the order are
 * known only from this, which is enough to plan by. The stored spans have a fixed length. Those in
 * memory are joined in pairs whenever there are too many, however the deadlines are spread.
 */
final class DeadlineCounts {
  private static final long STORED_SPAN_MS = 16_000;
  private static final int MOST_SPANS = 128;

  private final BufferedStore store;
  private final byte[] start;

  /** By stored span, the change that {@link #flush} has yet to apply. */
  private final Map<Long, Integer> unstored = new HashMap<>();

  private NavigableMap<Long, Integer> byLastDeadline = new TreeMap<>();
  private long spanMs = STORED_SPAN_MS;
  private int total;

  DeadlineCounts(BufferedStore store, String lane, boolean stored) {
    this.store = store;
    start = Table.DEADLINE_COUNT.key().text(lane).toBytes();
    if (stored) {
      store.forEach(
          start,
          (key, value) ->
              count(Table.numberFromEnd(key, 0) * STORED_SPAN_MS, Table.open(value).count()));
    }
  }

  int total() {
    return total;
  }

  /** The spans that have jobs, in order: the last moment of each, and its count. */
  Iterator<Map.Entry<Long, Integer>> byLastDeadline() {
    return byLastDeadline.entrySet().iterator();
  }

  /** Either may be {@link IndexEntries#NOWHERE}. */
  void move(long from, long to) {
    if (from != IndexEntries.NOWHERE) {
      change(from, -1);
    }
    if (to != IndexEntries.NOWHERE) {
      change(to, 1);
    }
  }

  private void change(long deadline, int jobs) {
    unstored.merge(deadline / STORED_SPAN_MS, jobs, DeadlineCounts::sumOrNone);
    count(deadline, jobs);
  }

  void flush() {
    unstored.forEach(
        (span, change) -> {
          byte[] key = new Out(start.length + 8).raw(start).fixed(span).toBytes();
          byte[] before = store.get(key);
          int count = change + (before == null ? 0 : Table.open(before).count());
          if (count == 0) {
            store.delete(key);
          } else {
            store.set(key, Table.value().number(count).toBytes(), before != null);
          }
        });
    unstored.clear();
  }

  private void count(long deadline, int jobs) {
    total += jobs;
    add(deadline, jobs);
    while (byLastDeadline.size() > MOST_SPANS) {
      Map<Long, Integer> finer = byLastDeadline;
      byLastDeadline = new TreeMap<>();
      spanMs *= 2;
      finer.forEach(this::add);
    }
    if (total == 0) {
      spanMs = STORED_SPAN_MS;
    }
  }

  private void add(long deadline, int jobs) {
    byLastDeadline.merge((deadline / spanMs + 1) * spanMs - 1, jobs, DeadlineCounts::sumOrNone);
  }

  private static @Nullable Integer sumOrNone(Integer a, Integer b) {
    return a + b == 0 ? null : a + b;
  }
}
