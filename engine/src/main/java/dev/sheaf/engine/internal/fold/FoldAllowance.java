package dev.sheaf.engine.internal.fold;

/**
 * Keeps costly folds from holding up a shard's other enqueues. A fold is costly if its batch must
 * be read back, written whole or run through much jq, out of proportion to the contribution. One
 * that the allowance does not cover is not done: its batch is sealed, which is always safe.
 *
 * <p>Work is counted, not timed. Its unit is about a nanosecond of one core.
 */
public final class FoldAllowance {
  static final long READ_BYTE = 15;
  static final long PARSE_BYTE = 50;
  static final long WRITE_BYTE = 5;
  static final long JQ_STEP = 60;

  private static final long FULL = 150_000_000;

  /** While enqueues wait, costly folds get this much of each millisecond: a tenth. */
  private static final long EARNED_WHEN_BEHIND = 100_000;

  /** A fold is free if it costs no more than a few times what any enqueue of its size does. */
  private static final long FREE = 100_000;

  private static final long FREE_FOR_BYTE = 100;

  private long left = FULL;
  private long refilledAt;

  /** What this record's folds have cost beyond their estimates. */
  private long overrun;

  /** To be called before each record of enqueues. */
  public void refill(boolean behind, long now) {
    long earned = Math.min(10_000, Math.abs(now - refilledAt)) * EARNED_WHEN_BEHIND;
    left = behind ? Math.min(FULL, left + earned) : FULL;
    refilledAt = now;
    overrun = 0;
  }

  /** For a fold that took more than was paid. After too much of that, the record folds no more. */
  void overran(long cost) {
    overrun += cost;
  }

  /** Pays for a fold, or returns false if it is costly and the allowance is spent. */
  boolean pay(long cost, int contributionBytes) {
    if (overrun > FULL) {
      return false;
    }
    if (cost <= FREE + contributionBytes * FREE_FOR_BYTE) {
      return true;
    }
    if (left <= 0) {
      return false;
    }
    left -= cost;
    return true;
  }
}
