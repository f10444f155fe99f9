package dev.sheaf.streamapp.internal.valve;

/**
 * How long a stream thread's poll waits for records. A record ends the wait at once, so its length
 * decides only how late a timer can be, and how often an idle thread wakes. In nanoseconds.
 */
final class PollWait {
  /** Half of the 50 ms by which a rate's bucket may fill beyond its burst, so no token is lost. */
  static final long LONGEST_NANOS = 25_000_000;

  private long polledAt;
  private long activeAt;

  PollWait(long now) {
    polledAt = now;
    activeAt = now;
  }

  /** {@code asked} is what Streams would wait, which is nothing while it has work of its own. */
  long next(long asked, boolean hasWork, long now) {
    if (hasWork) {
      activeAt = now;
      // A busy thread also waits a little: a large answer from the broker takes many reads.
      return Math.min(asked, (now - polledAt) / 10);
    }
    // What a record sets going is due soon after it, so the wait grows with the silence.
    return asked == 0 ? 0 : Math.max(asked, Math.min(LONGEST_NANOS, (now - activeAt) / 4));
  }

  void polled(boolean gotRecords, long now) {
    polledAt = now;
    if (gotRecords) {
      activeAt = now;
    }
  }
}
