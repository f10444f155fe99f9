package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The standing grants that wait in a shard. One serves only a job that is alone in its queue here.
 * Among several, the dispatcher must compare deadlines with the other shards'.
 */
final class WaitingGrants {
  private record Kept(Grant grant, long grantedAt, long receivedAt) {}

  private final ShardContext shard;
  private final Map<String, Kept> byQueue = new LinkedHashMap<>();

  WaitingGrants(ShardContext shard) {
    this.shard = shard;
  }

  void keep(Grant grant, long grantedAt, long now) {
    byQueue.remove(grant.queue());
    if (grant.count() > 0) {
      byQueue.put(grant.queue(), new Kept(grant, shard.grantLateness.adjust(grantedAt, now), now));
    }
  }

  /** Runs just before a commit, so that a batch has all that came with its first item. */
  void use(long now) {
    for (Iterator<Kept> all = byQueue.values().iterator(); all.hasNext(); ) {
      Kept kept = all.next();
      QueueState queue = shard.queues.find(kept.grant.queue());
      long ready = queue == null ? 0 : queue.jobs(Status.READY);
      if (now < kept.receivedAt || now - kept.grantedAt > Grant.STANDS_MS || ready > 1) {
        all.remove();
      } else if (queue != null && ready == 1) {
        all.remove();
        lease(queue, kept, now);
      }
    }
  }

  private void lease(QueueState queue, Kept kept, long now) {
    shard.queues.tenants.settle(now);
    Lane lane = queue.lane(Lane.PLAIN).first() != null ? Lane.PLAIN : Lane.TENANTS;
    Grant grant = kept.grant.after(now - kept.receivedAt, lane);
    if (queue.lane(lane).first() != null && Leasing.mayLease(shard, queue, grant, now)) {
      Leasing.leaseFrom(shard, queue, grant, now);
    }
  }
}
