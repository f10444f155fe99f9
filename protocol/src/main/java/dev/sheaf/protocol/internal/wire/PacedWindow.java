package dev.sheaf.protocol.internal.wire;

/**
 * How long a job under a rate may take on its way. If some took far longer than others, their
 * starts would bunch. So the window is the quickest recent time and a little more. Where all are
 * slow it widens step by step, until they fit.
 */
public final class PacedWindow {
  /** With a bucket's slack, this stays within the quarter second by which starts may bunch. */
  private static final long SPREAD_MS = 180;

  private static final long STEP_MS = 20;
  private static final long STEP_EVERY_MS = 500;
  private static final long SPARSE_MS = 30_000;
  private static final long LONG_STEP_MS = 500;

  private long quickestMs;
  private long widenedAt;

  /** When the last one was seen, if it missed the window; or 0. */
  private long missedAt;

  public void saw(long millis, long now) {
    boolean missed = millis > millis();
    if (missed && missedAt != 0 && now - missedAt >= SPARSE_MS) {
      // Each step would cost a slow rate a whole start.
      quickestMs += Math.min(LONG_STEP_MS, millis - millis() + SPREAD_MS / 2);
    } else if (millis < quickestMs) {
      quickestMs = Math.max(0, millis);
    } else if (millis > quickestMs + SPREAD_MS / 2 && Math.abs(now - widenedAt) >= STEP_EVERY_MS) {
      quickestMs += STEP_MS;
      widenedAt = now;
    }
    missedAt = missed ? now : 0;
  }

  public long millis() {
    return quickestMs + SPREAD_MS;
  }
}
