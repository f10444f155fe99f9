package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.wire.WaitReason;
import org.jspecify.annotations.Nullable;

/** Says what a job waits for. Of several things, it names the one that comes first. */
final class Waiting {
  private Waiting() {}

  /** Null for a job that is in flight or finished. */
  static @Nullable WaitReason reasonOf(ShardContext shard, StoredJob job, long now) {
    return switch (job.status) {
      case SCHEDULED -> ofScheduled(job);
      case READY -> ofReady(shard, job, now);
      case IN_FLIGHT, COMPLETED, DEAD -> null;
    };
  }

  private static WaitReason ofScheduled(StoredJob job) {
    if ((job.dequeuedAt != 0 || job.failedAt != 0) && job.readyAt != job.runAt) {
      return WaitReason.BACKOFF;
    }
    if (job.inIntervalLine && job.intervalEnd >= job.readyAt) {
      return WaitReason.MIN_INTERVAL;
    }
    if (!job.isOpen()) {
      return WaitReason.RUN_AT;
    }
    return job.holdEnd < job.delayEnd ? WaitReason.QUIET : WaitReason.MAX_DELAY;
  }

  private static WaitReason ofReady(ShardContext shard, StoredJob job, long now) {
    QueueState queue = shard.queueOf(job);
    WaitReason ofQueue = queue.heldAsAWhole(now);
    if (ofQueue == WaitReason.PAUSE || job.isBehindInOrderKey()) {
      return ofQueue == WaitReason.PAUSE ? ofQueue : WaitReason.ORDER_KEY;
    }
    if (ofQueue == WaitReason.THROTTLE || queue.isThrottled(Lane.of(job.policy), now)) {
      return WaitReason.THROTTLE;
    }
    String tenant = job.policy.tenant();
    WaitReason ofTenant = tenant == null ? null : shard.queues.tenants.held(queue, tenant, now);
    return ofTenant != null ? ofTenant : ofQueue != null ? ofQueue : WaitReason.WORKER;
  }
}
