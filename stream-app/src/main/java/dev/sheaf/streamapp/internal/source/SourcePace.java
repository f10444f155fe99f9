package dev.sheaf.streamapp.internal.source;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntToLongFunction;

/**
 * Keeps one source from writing faster than the service folds. It allows a window of bytes that are
 * written and not yet routed, and sizes the window so that they wait about {@link #TARGET_MS}. That
 * is then all that a backfill adds for another enqueue in the same partition. The routers in turn
 * keep to the shards' pace.
 *
 * <p>Times are milliseconds of a steady clock.
 */
final class SourcePace {
  static final long TARGET_MS = 200;

  private static final long STEP_MS = 100;
  private static final int LEAST_BYTES = 16 << 10;
  private static final int AT_REST_BYTES = 256 << 10;
  private static final int MOST_BYTES = 24 << 20;

  /** With several transactions under way, the routers never run dry between two. */
  private static final int TRANSACTIONS_IN_WINDOW = 3;

  /** Even a shard that others keep behind for good lets one transaction through this often. */
  private static final long LONGEST_YIELD_MS = 1_000;

  /** Bytes in a partition of the enqueue topic, of which the last record has this offset. */
  record Written(int partition, long offset, int bytes) {}

  private record Waiting(Written written, long since) {}

  private final Deque<Waiting> waiting = new ArrayDeque<>();
  private double window = AT_REST_BYTES;
  private long steppedAt;
  private long wroteAt;
  private boolean wasFull;

  SourcePace(long now) {
    steppedAt = now;
    wroteAt = now;
  }

  void wrote(Written written, long now) {
    waiting.add(new Waiting(written, now));
    wroteAt = now;
  }

  /**
   * How many bytes the next transaction may have, or 0 if it must wait.
   *
   * @param routed for a partition of the enqueue topic, the first offset that is not routed
   */
  int room(IntToLongFunction routed, boolean shardIsBehind, long now) {
    waiting.removeIf(each -> routed.applyAsLong(each.written.partition()) > each.written.offset());
    long waitingBytes = waiting.stream().mapToLong(each -> each.written.bytes()).sum();
    long waited = waited(now);
    int portion = (int) (window / TRANSACTIONS_IN_WINDOW);
    wasFull |= waitingBytes + portion > window;
    if (now - steppedAt >= STEP_MS) {
      resize(waited, shardIsBehind, now);
    }
    boolean yields = shardIsBehind && now - wroteAt < LONGEST_YIELD_MS;
    return yields || waitingBytes >= window || waited > 2 * TARGET_MS
        ? 0
        : (int) (window / TRANSACTIONS_IN_WINDOW);
  }

  /** How long the oldest bytes that were not routed at the last look have waited. */
  long waited(long now) {
    return waiting.isEmpty() ? 0 : now - waiting.element().since;
  }

  private void resize(long waited, boolean shardIsBehind, long now) {
    double slack = shardIsBehind ? -1 : Math.max(-1, (double) (TARGET_MS - waited) / TARGET_MS);
    if (waiting.isEmpty() && now - wroteAt > LONGEST_YIELD_MS) {
      // What the service could take a while ago says little now.
      window = Math.min(window, AT_REST_BYTES);
    } else if (slack < 0 || wasFull) {
      window = Math.max(LEAST_BYTES, Math.min(MOST_BYTES, window * (1 + slack / 4)));
    }
    steppedAt = now;
    wasFull = false;
  }
}
