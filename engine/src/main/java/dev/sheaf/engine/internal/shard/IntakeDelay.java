package dev.sheaf.engine.internal.shard;

/** How long the enqueues that a shard has folded lately had waited. */
final class IntakeDelay {
  /** A record of enqueues that has waited longer for its shard shows that the shard is behind. */
  private static final long BEHIND_MS = 250;

  /** Machines' clocks should agree to about a second, so no more of a wait than this is skew. */
  private static final long MOST_SKEW_MS = 2_000;

  private static final long WINDOW_MS = 1_500;

  /**
   * The shortest wait seen, taken as the skew between the router's clock and the shard's. It rises
   * by a millisecond each second, to follow their drift.
   */
  private double skewMs = MOST_SKEW_MS;

  private long lastAt;
  private long lastWaitMs;
  private long windowBegan;
  private long worstMs;
  private long worstBeforeMs;

  /** Notes a record that a router wrote at {@code routedAt}, and its oldest enqueue. */
  void note(long acceptedAt, long routedAt, long now) {
    double crept = Math.min(MOST_SKEW_MS, skewMs + Math.abs(now - lastAt) / 1_000.0);
    skewMs = Math.min(crept, (double) (now - routedAt));
    lastWaitMs = Math.max(0, now - routedAt - (long) skewMs);
    lastAt = now;
    roll(now);
    worstMs = Math.max(worstMs, acceptedAt > 0 ? now - acceptedAt : 0);
  }

  /** Whether records are piling up between the routers and this shard. */
  boolean isBehind(long now) {
    return lastWaitMs > BEHIND_MS && Math.abs(now - lastAt) <= BEHIND_MS;
  }

  /** The longest time from Kafka's acceptance to the fold in the last few seconds, or 0. */
  long millis(long now) {
    roll(now);
    return Math.max(worstMs, worstBeforeMs);
  }

  private void roll(long now) {
    long age = Math.abs(now - windowBegan);
    if (age >= WINDOW_MS) {
      worstBeforeMs = age < 2 * WINDOW_MS ? worstMs : 0;
      worstMs = 0;
      windowBegan = now;
    }
  }
}
