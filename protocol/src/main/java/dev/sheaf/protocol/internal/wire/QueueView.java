package dev.sheaf.protocol.internal.wire;

/**
 * One queue in one shard.
 *
 * @param jobs by the ordinal of their {@link Status}
 * @param items likewise
 * @param earliestDeadline of the jobs that a worker could take now, or 0
 * @param blockedDeadline likewise, of the jobs that wait only for an earlier one of their order key
 */
public record QueueView(
    String name,
    boolean paused,
    long[] jobs,
    long[] items,
    long earliestDeadline,
    long blockedDeadline,
    Flow flow) {
  /** Running totals, for rates. They restart from zero when the shard moves or the queue idles. */
  public record Flow(long enqueuedItems, long leasedJobs, long leasedItems, long completedItems) {}

  public long jobs(Status status) {
    return jobs[status.ordinal()];
  }

  public long items(Status status) {
    return items[status.ordinal()];
  }

  /** The earliest deadline of the jobs that wait for a worker or for their order key, or 0. */
  public long deadline() {
    return paused ? 0 : earlier(earliestDeadline, blockedDeadline);
  }

  public long overdueMs(long now) {
    return deadline() == 0 ? 0 : Math.max(0, now - deadline());
  }

  /** Whether the most overdue job is one that no worker may take before an earlier job ends. */
  public boolean isLateByOrderKey(long now) {
    return overdueMs(now) > 0 && deadline() != earliestDeadline;
  }

  /** Of two deadlines, where 0 stands for none. */
  public static long earlier(long a, long b) {
    return a == 0 || b == 0 ? a + b : Math.min(a, b);
  }
}
