package dev.sheaf.worker.internal.slots;

/**
 * Decides how many jobs to ask for beyond the free slots, so that the next job is here when a slot
 * frees. It goes by job time, never by the rate achieved: a starved worker achieves a low rate, and
 * would ask for less still. Times are in milliseconds.
 */
final class Pace {
  private static final int HISTORY = 32;
  private static final int MAX_AHEAD = 10_000;
  private static final long MAX_AHEAD_BYTES = 32L << 20;
  private static final double MIN_JOB_MS = 0.02;

  /** The least work to keep in the buffer, so that a short pause of the service idles no slot. */
  private static final double MIN_HORIZON_MS = 100;

  private final double[] jobMs = new double[HISTORY];
  private long jobs;
  private double roundTripMs = 100;
  private double jobBytes = 1;

  void sawRoundTrip(long millis) {
    roundTripMs += (Math.min(millis, 3_000) - roundTripMs) / 4;
  }

  void sawJob(double millis, int bytes) {
    jobMs[(int) (jobs++ % HISTORY)] = millis;
    jobBytes = Math.max(bytes, jobBytes * 0.99);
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
        Math.min(Math.ceil(live * horizon / mean), Math.min(MAX_AHEAD, MAX_AHEAD_BYTES / jobBytes));
  }
}
