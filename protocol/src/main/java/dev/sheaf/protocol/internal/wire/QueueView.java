package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * One queue in one shard.
 *
 * @param jobs by the ordinal of their {@link Status}
 * @param items likewise
 * @param earliestDeadline of the jobs that wait only for a worker or a limit, or 0
 * @param blockedDeadline likewise, of the jobs that wait only for an earlier one of their order key
 * @param held pause, throttle, rate or concurrency, if one keeps the queue's jobs here from
 *     starting; the last three also if they hold every tenant that has any
 * @param throttledUntil 0 unless this shard has heard a throttle that still holds
 */
public record QueueView(
    String name,
    boolean paused,
    long[] jobs,
    long[] items,
    @JsonProperty("d") long earliestDeadline,
    @JsonProperty("b") long blockedDeadline,
    Flow flow,
    @JsonProperty("h") @Nullable WaitReason held,
    @JsonProperty("t") long throttledUntil) {
  /** Running totals, for rates. They restart from zero when the shard moves or the queue idles. */
  public record Flow(
      @JsonProperty("e") long enqueuedItems,
      @JsonProperty("j") long leasedJobs,
      @JsonProperty("l") long leasedItems,
      @JsonProperty("c") long completedItems) {}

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
