package dev.sheaf.protocol.internal.enqueue;

/** How long a job waits after a failure. */
public record Backoff(long baseMs, double exponent, long jitterMs) {
  public static final Backoff DEFAULT = new Backoff(15_000, 4, 30_000);

  /** The delay after failure number {@code attempt}, given {@code random} from 0 to 1. */
  public long delayMs(int attempt, double random) {
    double delay = baseMs + Math.pow(attempt, exponent) * 1000 + random * attempt * jitterMs;
    return (long) Math.min(delay, (double) Limits.DURATION_MS);
  }
}
