package dev.sheaf.protocol.internal.config;

/**
 * So many jobs, or items, in so much time.
 *
 * @param burst how many may start at once after a rest; at least 1
 */
public record Rate(long count, long perMs, long burst, boolean ofItems) {
  /** With the default burst, a tenth of a second's worth. */
  public static Rate of(long count, long perMs, boolean ofItems) {
    return new Rate(count, perMs, Math.max(1, count * 100 / perMs), ofItems);
  }

  public double eachMs() {
    return (double) count / perMs;
  }
}
