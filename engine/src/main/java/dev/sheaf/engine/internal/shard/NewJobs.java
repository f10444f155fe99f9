package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.fold.Fold;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.List;

/** Makes the job for an enqueue that joins none; or several, for a list too long for one batch. */
final class NewJobs {
  private NewJobs() {}

  /** Returns the last job made, which is the one that the receipt names. */
  static StoredJob open(ShardContext shard, Routed routed, long now) {
    Payload payload = routed.enqueue().payload();
    Fold fold = Fold.of(routed.enqueue().policy());
    List<? extends Payload> parts = fold == null ? List.of(payload) : fold.split(payload);
    for (Payload full : parts.subList(0, parts.size() - 1)) {
      create(shard, routed, full, false, now);
    }
    return create(shard, routed, parts.get(parts.size() - 1), true, now);
  }

  private static StoredJob create(
      ShardContext shard, Routed routed, Payload payload, boolean last, long now) {
    ValidEnqueue enqueue = routed.enqueue();
    Policy policy = enqueue.policy();
    StoredJob job = shard.jobs.create(shard.counters.nextSerial(routed.age()), policy);
    job.items = 1;
    shard.payloads.set(job, payload);
    shard.jobs.traces.add(job, enqueue.traceparent());
    job.holdsUniqueKey = policy.unique() != null;
    job.runAt = enqueue.runAt();
    job.readyAt = enqueue.runAt();
    job.deadline = enqueue.runAt() + policy.maxLatencyMs();
    job.status = enqueue.future() && job.runAt > now ? Status.SCHEDULED : Status.READY;
    if (policy.batch() != null) {
      Events.Seal reason = Folding.fullness(job);
      if (reason == null && enqueue.future() && last) {
        reason = Events.Seal.SCHEDULED;
      } else if (reason == null && (!last || policy.large() != null)) {
        reason = Events.Seal.BYTES;
      }
      if (reason != null) {
        job.sealed = true;
        shard.events.sealed(policy.queue(), reason, job.items);
      }
      if (!enqueue.future()) {
        shard.holds.opened(job, now);
      }
    }
    shard.lifecycle.joinOrderKey(job, now);
    shard.jobs.save(job);
    return job;
  }
}
