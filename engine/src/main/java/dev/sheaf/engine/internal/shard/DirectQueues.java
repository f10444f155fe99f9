package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.shard.state.TimeIndex;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobJson;
import java.nio.charset.StandardCharsets;

/** Writes the ready jobs of direct queues to their topics. Written counts as completed. */
final class DirectQueues {
  private final ShardContext shard;
  private final Lifecycle lifecycle;

  DirectQueues(ShardContext shard, Lifecycle lifecycle) {
    this.shard = shard;
    this.lifecycle = lifecycle;
  }

  /** Writes one slice of each queue. Returns whether it wrote anything. */
  boolean drain(long now) {
    boolean wrote = false;
    for (String name : shard.layout.directQueues()) {
      QueueState queue = shard.queues.find(name);
      if (queue != null && !queue.isPaused() && queue.ready.size() > 0) {
        wrote |= drain(queue, shard.layout.topics().direct(name), now);
      }
    }
    return wrote;
  }

  private boolean drain(QueueState queue, String topic, long now) {
    if (!shard.outlet.exists(topic, 0)) {
      return false;
    }
    Slice slice = Slice.ofTick();
    for (TimeIndex.Entry first = queue.ready.first();
        first != null && slice.hasRoom();
        first = queue.ready.first()) {
      shard.workOn(first.serial(), job -> write(job, topic, slice, now));
    }
    return true;
  }

  private void write(StoredJob job, String topic, Slice slice, long now) {
    slice.spend(job);
    byte[] payload = shard.payloads.json(job);
    lifecycle.dequeue(job, Events.Seal.DELAY, now);
    lifecycle.complete(job, now);
    String orderKey = job.policy.orderKey();
    shard.outlet.send(
        topic,
        Outlet.BY_KEY,
        orderKey == null ? null : orderKey.getBytes(StandardCharsets.UTF_8),
        Json.bytes(JobJson.job(shard.view(job, payload))));
  }
}
