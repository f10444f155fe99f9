package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.fold.Fold;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.List;

/** Makes the job for an enqueue that joins none; or several, for a list too long for one batch. */
final class NewJobs {
  private static final long DIRECT_DELAY_MS = 1_000;

  /** A batch is not held this close to its deadline: it still has to reach a worker. */
  private static final long DEADLINE_MARGIN_MS = 1_000;

  private NewJobs() {}

  static long holdEnd(long delayEnd, long deadline) {
    return Math.min(delayEnd, deadline - DEADLINE_MARGIN_MS);
  }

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
    job.holdsUniqueKey = policy.unique() != null;
    job.runAt = enqueue.runAt();
    job.readyAt = enqueue.runAt();
    job.deadline = enqueue.runAt() + policy.maxLatencyMs();
    job.status = enqueue.future() && job.runAt > now ? Status.SCHEDULED : Status.READY;
    BatchRule rule = policy.batch();
    if (rule != null) {
      Events.Seal reason = Folding.fullness(job);
      if (reason == null && (enqueue.future() || !last)) {
        reason = last ? Events.Seal.SCHEDULED : Events.Seal.BYTES;
      }
      if (reason == null) {
        hold(shard, job, rule, now);
      } else {
        job.sealed = true;
        shard.events.sealed(policy.queue(), reason, job.items);
      }
    }
    shard.lifecycle.joinOrderKey(job, now);
    shard.jobs.save(job);
    return job;
  }

  private static void hold(ShardContext shard, StoredJob batch, BatchRule rule, long now) {
    long delay = rule.maxDelayMs();
    if (delay == BatchRule.NO_DELAY_GIVEN) {
      delay = shard.isDirect(batch.policy.queue()) ? DIRECT_DELAY_MS : 0;
    }
    long until = holdEnd(now + delay, batch.deadline);
    if (until > now) {
      batch.status = Status.SCHEDULED;
      batch.readyAt = until;
    }
  }
}
