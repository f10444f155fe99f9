package dev.sheaf.engine.internal.stage;

/**
 * How late the records of one partition usually are when they are read.
 *
 * <p>Work requests, offers and grants are ignored when they are old. But if all of them come late,
 * because the instance is overloaded or its clock is ahead, that would stop all work. So their age
 * counts only beyond the usual delay, which is the shortest of the last second or two.
 */
public final class Lateness {
  private static final long WINDOW_MS = 1_000;

  /** A longer delay is never usual: such records are old ones, read again after a restart. */
  public static final long MOST_MS = 30_000;

  private long windowBegan;
  private long least = Long.MAX_VALUE;
  private long leastBefore;

  /** Notes a record, and returns when it was sent, moved forward by the usual delay. */
  public long adjust(long sentAt, long now) {
    if (windowBegan == 0 || Math.abs(now - windowBegan) >= WINDOW_MS) {
      leastBefore = windowBegan == 0 || least > MOST_MS ? 0 : least;
      least = Long.MAX_VALUE;
      windowBegan = now;
    }
    least = Math.min(least, Math.max(0, now - sentAt));
    return Math.min(now, sentAt + usualMs());
  }

  public long usualMs() {
    return Math.min(least, leastBefore);
  }
}
