package dev.sheaf.client.internal.query;

import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes one view of each queue from the shards' own, and says what holds it. */
public final class QueueTotals {
  /** All that {@link #heldBy} can answer. */
  public static final List<WaitReason> HOLDS =
      List.of(
          WaitReason.PAUSE,
          WaitReason.THROTTLE,
          WaitReason.RATE,
          WaitReason.CONCURRENCY,
          WaitReason.ORDER_KEY);

  private static final Comparator<QueueView> MOST_URGENT_FIRST =
      Comparator.<QueueView>comparingLong(
              queue -> queue.earliestDeadline() == 0 ? Long.MAX_VALUE : queue.earliestDeadline())
          .thenComparingInt(
              queue -> queue.held() == null ? HOLDS.size() : HOLDS.indexOf(queue.held()));

  private QueueTotals() {}

  /** By name. A queue is paused, or throttled, if any shard says so. */
  public static List<QueueView> of(List<Answer.Queues> shards) {
    Map<String, QueueView> queues = new TreeMap<>();
    for (Answer.Queues shard : shards) {
      shard.queues().forEach(queue -> queues.merge(queue.name(), queue, QueueTotals::sum));
    }
    return List.copyOf(queues.values());
  }

  /**
   * A pause or a throttle of the whole queue; or else what its most urgent job waits for, unless
   * that is a worker. An order key counts only once that job is late.
   */
  public static @Nullable WaitReason heldBy(QueueView queue, long now) {
    if (queue.paused() || queue.throttledUntil() != 0) {
      return queue.paused() ? WaitReason.PAUSE : WaitReason.THROTTLE;
    }
    if (queue.isLateByOrderKey(now)) {
      return WaitReason.ORDER_KEY;
    }
    // A shard remembers a limit for a moment after the last job that it held has gone.
    return queue.jobs(Status.READY) == 0 ? null : queue.held();
  }

  private static QueueView sum(QueueView a, QueueView b) {
    return new QueueView(
        a.name(),
        a.paused() || b.paused(),
        sum(a.jobs(), b.jobs()),
        sum(a.items(), b.items()),
        QueueView.earlier(a.earliestDeadline(), b.earliestDeadline()),
        QueueView.earlier(a.blockedDeadline(), b.blockedDeadline()),
        new QueueView.Flow(
            a.flow().enqueuedItems() + b.flow().enqueuedItems(),
            a.flow().leasedJobs() + b.flow().leasedJobs(),
            a.flow().leasedItems() + b.flow().leasedItems(),
            a.flow().completedItems() + b.flow().completedItems()),
        // A shard may be held only by its own tenants' limits, which explain no other's lateness.
        Collections.min(List.of(a, b), MOST_URGENT_FIRST).held(),
        Math.max(a.throttledUntil(), b.throttledUntil()));
  }

  private static long[] sum(long[] a, long[] b) {
    return IntStream.range(0, a.length).mapToLong(i -> a[i] + b[i]).toArray();
  }
}
