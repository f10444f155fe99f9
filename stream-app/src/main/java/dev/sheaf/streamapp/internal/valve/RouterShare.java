package dev.sheaf.streamapp.internal.valve;

/**
 * The share of a stream thread's time that its routers may use. Routing is cheaper than folding, so
 * routers at full speed would move a backlog into the routed topic, ahead of everyone's enqueues.
 * The share grows while the routers use it up, and shrinks while a shard is behind.
 */
final class RouterShare {
  private static final long STEP_NANOS = 100_000_000;

  /** One costly record, or a pause of the process, holds up the other partitions no longer. */
  private static final long LONGEST_WAIT_NANOS = 25_000_000;

  private static final double GROWTH = 1.5;

  /**
   * The growth near a share that has lately put a shard behind again, since word of too large a one
   * takes some steps to come.
   */
  private static final double WARY_GROWTH = 1.07;

  private static final long WARY_NANOS = 2_000_000_000;
  private static final long AGAIN_NANOS = 10_000_000_000L;
  private static final double SHRINKAGE = 0.7;

  /** Even a shard that never catches up does not stop the others' enqueues. */
  private static final double LEAST = 0.02;

  /** A share that is not used falls back to this, so that a sudden backlog starts slowly. */
  private static final double AT_REST = 0.1;

  private double share = AT_REST;
  private double savedNanos = Valve.PORTION_NANOS;
  private long lastAt;
  private long stepBegan;
  private long usedInStep;
  private boolean behindInStep;
  private long behindAt;
  private boolean wasBehind;
  private double safeShare;

  RouterShare(long now) {
    lastAt = now;
    stepBegan = now;
    behindAt = now - AGAIN_NANOS;
  }

  /** Charges what the routers have spent, and returns what they may spend now. May be negative. */
  double allowance(long spentNanos, boolean shardIsBehind, long now) {
    savedNanos = Math.min(Valve.PORTION_NANOS, savedNanos + (now - lastAt) * share - spentNanos);

    savedNanos = Math.max(savedNanos, -share * LONGEST_WAIT_NANOS);
    lastAt = now;
    usedInStep += spentNanos;
    behindInStep |= shardIsBehind;
    if (now - stepBegan >= STEP_NANOS) {
      double used = (double) usedInStep / (now - stepBegan);
      if (behindInStep) {
        if (!wasBehind) {
          // Once may be a cold start or a pause.
          safeShare = now - behindAt < AGAIN_NANOS ? SHRINKAGE * Math.min(share, used) : 1;
        }
        behindAt = now;
      }
      wasBehind = behindInStep;
      double quickUpTo = now - behindAt < WARY_NANOS ? safeShare : 1;
      double grown = Math.max(share * WARY_GROWTH, Math.min(share * GROWTH, quickUpTo));
      share =
          behindInStep
              ? Math.max(LEAST, share * SHRINKAGE)
              : Math.min(Math.min(1, grown), Math.max(AT_REST, 2 * used));
      stepBegan = now;
      usedInStep = 0;
      behindInStep = false;
    }
    return savedNanos;
  }
}
