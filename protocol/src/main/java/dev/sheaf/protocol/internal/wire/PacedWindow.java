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

  private long quickestMs;
  private long widenedAt;

  public void saw(long millis, long now) {
    if (millis < quickestMs) {
      quickestMs = Math.max(0, millis);
    } else if (millis > quickestMs + SPREAD_MS / 2 && Math.abs(now - widenedAt) >= STEP_EVERY_MS) {
      quickestMs += STEP_MS;
      widenedAt = now;
    }
  }

  public long millis() {
    return quickestMs + SPREAD_MS;
  }
}
