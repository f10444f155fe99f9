package dev.sheaf.worker.internal.slots;

/**
 * Decides how many jobs to ask for beyond the free slots, so that the next job is here when a slot
 * frees. It goes by job time, never by the rate achieved: a starved worker achieves a low rate, and
 * would ask for less still. Times are in milliseconds.
 */
final class Pace {
  private static final int HISTORY = 32;
  private static final int MAX_AHEAD = 10_000;
  private static final long AHEAD_BYTES = 16L << 20;
  private static final int PAYLOADS_IN_MEAN = 256;
  private static final double MIN_JOB_MS = 0.02;

  /** The least work to keep in the buffer, so that a short pause of the service idles no slot. */
  private static final double MIN_HORIZON_MS = 100;

  private final double[] jobMs = new double[HISTORY];
  private long jobs;
  private double roundTripMs = 100;
  private double meanBytes;
  private int payloads;

  void sawRoundTrip(long millis) {
    roundTripMs += (Math.min(millis, 3_000) - roundTripMs) / 4;
  }

  void sawJob(double millis) {
    jobMs[(int) (jobs++ % HISTORY)] = millis;
  }

  void sawPayload(int bytes) {
    payloads = Math.min(payloads + 1, PAYLOADS_IN_MEAN);
    meanBytes += (bytes - meanBytes) / payloads;
  }

  /**
   * The most that this many jobs may have on average. That is twice what they have had or more, so
   * it seldom binds, but it does when they suddenly grow.
   */
  int bytesOfEach(int wanted) {
    return (int) Math.max(2 * meanBytes, 2.0 * AHEAD_BYTES / Math.max(1, wanted));
  }

  double roundTripMs() {
    return roundTripMs;
  }

  /** A job that has run this long counts as slow, and one that has waited this long goes back. */
  double patienceMs() {
    return Math.max(500, 3 * roundTripMs);
  }

  /**
   * How many jobs to keep in the buffer: none if most recent jobs were slow.
   *
   * @param young slots whose job has run for less than {@link #patienceMs}
   * @param free slots with no job
   */
  int ahead(int young, int free) {
    int known = (int) Math.min(jobs, HISTORY);
    double patience = patienceMs();
    double total = 0;
    int slow = 0;
    for (int i = 0; i < known; i++) {
      total += Math.min(jobMs[i], patience);
      slow += jobMs[i] >= patience ? 1 : 0;
    }
    if (known == 0 || slow * 2 > known) {
      return 0;
    }
    double horizon = Math.max(MIN_HORIZON_MS, 2 * roundTripMs);
    double mean = Math.max(MIN_JOB_MS, total / known);
    int live = young + (mean < horizon ? free : 0);
    return (int)
        Math.min(
            Math.ceil(live * horizon / mean),
            Math.min(MAX_AHEAD, AHEAD_BYTES / Math.max(1, meanBytes)));
  }
}
