package dev.sheaf.streamapp.internal.valve;

/**
 * Lets a steady trickle of enqueues gather. Routed as they come, each would take a commit, and a
 * batch of its own in two topics, which costs Kafka more than the enqueue itself. In nanoseconds.
 */
final class Gathering {
  private static final long GAP_NANOS = 25_000_000;

  /** A trickle is at least this many records in a gap. Fewer would gain little for their wait. */
  private static final int LEAST_RECORDS = 8;

  /** This much work is worth a commit of its own. */
  private static final long ENOUGH_NANOS = 1_000_000;

  private long windowBegan;
  private int inWindow;
  private long holdsUntil;

  Gathering(long now) {
    windowBegan = now;
    holdsUntil = now;
  }

  /**
   * Whether enqueues that wait, and would take this long to route, should wait on. A fetch that
   * only moved an offset, as past an aborted transaction, does not.
   */
  boolean holds(double workNanos, long now) {
    return now - holdsUntil < 0 && workNanos > 0 && workNanos < ENOUGH_NANOS;
  }

  void released(int records, boolean anyLeft, long now) {
    if (records == 0 && !anyLeft) {
      return;
    }
    if (now - windowBegan >= GAP_NANOS) {
      windowBegan = now;
      inWindow = 0;
    }
    inWindow += records;
    holdsUntil = inWindow >= LEAST_RECORDS && !anyLeft ? now + GAP_NANOS : now;
  }
}
