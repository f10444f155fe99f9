package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.shard.state.TimeIndex;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobJson;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes the ready jobs of direct queues to their topics. A job is complete once it is written. */
final class DirectQueues {
  private DirectQueues() {}

  /** Writes one slice of each queue. Returns whether it wrote anything. */
  static boolean drain(ShardContext shard, long now) {
    boolean wrote = false;
    for (String name : shard.layout.directQueues()) {
      QueueState queue = shard.queues.find(name);
      if (queue != null && !queue.isPaused() && next(shard, queue, now) != null) {
        wrote |= drain(shard, queue, shard.layout.topics().direct(name), now);
      }
    }
    return wrote;
  }

  private static boolean drain(ShardContext shard, QueueState queue, String topic, long now) {
    if (!shard.outlet.exists(topic, 0)) {
      return false;
    }
    Slice slice = Slice.ofTick();
    for (TimeIndex.Entry first = next(shard, queue, now);
        first != null && slice.hasRoom();
        first = next(shard, queue, now)) {
      shard.workOn(first.serial(), slice, job -> write(shard, job, topic, now));
    }
    return true;
  }

  /** Jobs are written as fast as they come, so tenants take no turns. */
  private static TimeIndex.@Nullable Entry next(ShardContext shard, QueueState queue, long now) {
    shard.queues.tenants.settle(now);
    return Lane.ALL.stream()
        .map(lane -> queue.lane(lane).first())
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  private static void write(ShardContext shard, StoredJob job, String topic, long now) {
    byte[] payload = shard.payloads.json(job);
    shard.lifecycle.dequeue(job, Events.Seal.DELAY, now);
    if (job.policy.large() != null) {
      JobOutcomes.kill(
          shard,
          job,
          Failure.of("its queue has been made direct, and takes no large payload"),
          now);
      return;
    }
    shard.lifecycle.complete(job, now);
    String orderKey = job.policy.orderKey();
    shard.outlet.send(
        topic,
        Outlet.BY_KEY,
        orderKey == null ? null : orderKey.getBytes(StandardCharsets.UTF_8),
        Json.bytes(JobJson.job(shard.view(job, payload, now))));
  }
}
