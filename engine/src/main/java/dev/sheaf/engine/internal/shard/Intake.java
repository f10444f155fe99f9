package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.route.Rejections;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import java.util.ArrayList;
import java.util.List;

/** Takes in an enqueue: as a duplicate, into an open batch, or as new jobs. */
final class Intake {
  private Intake() {}

  /** Takes in one record of enqueues, which a router wrote at {@code routedAt}. */
  static void receive(ShardContext shard, List<Routed> enqueues, long routedAt, long now) {
    List<Routed> unseen = unseen(shard, enqueues);
    if (!unseen.isEmpty()) {
      shard.intakeDelay.note(unseen.get(0).source().timestamp(), routedAt, now);
      accept(shard, unseen, now);
    }
  }

  /** Notes the enqueues as applied, and returns those that were not applied before. */
  static List<Routed> unseen(ShardContext shard, List<Routed> enqueues) {
    List<Routed> unseen = new ArrayList<>(enqueues.size());
    for (Routed routed : enqueues) {
      if (shard.counters.apply(routed.source())) {
        unseen.add(routed);
      } else {
        shard.events.replayed();
      }
    }
    return unseen;
  }

  static void accept(ShardContext shard, List<Routed> enqueues, long now) {
    shard.allowance.refill(shard.intakeDelay.isBehind(now), now);
    for (Routed routed : enqueues) {
      accept(shard, routed, now);
      shard.jobs.trim();
    }
  }

  private static void accept(ShardContext shard, Routed routed, long now) {
    ValidEnqueue enqueue = routed.enqueue();
    Policy policy = enqueue.policy();
    StoredJob holder = policy.unique() == null ? null : shard.jobs.holderOf(policy.unique());
    if (holder != null) {
      answer(shard, routed, holder, Events.Intake.DUPLICATE);
      return;
    }
    if (!shard.queues.admits(policy.queue())) {
      new Rejections(shard.layout, shard.outlet, shard.events)
          .reject(
              routed,
              Refusal.of(
                  "queue",
                  Json.quote(policy.queue())
                      + " would pass the limit of "
                      + Limits.QUEUES_IN_SHARD
                      + " queues that hold jobs in one shard"));
      return;
    }
    shard.queues.get(policy.queue()).enqueuedItems +=
        enqueue.payload() instanceof Payload.Listed listed ? listed.items().size() : 1;
    StoredJob open =
        policy.batch() == null || enqueue.future() ? null : shard.jobs.openBatch(policy);
    if (open != null && Folding.foldOrSeal(shard, open, enqueue, now)) {
      answer(shard, routed, open, Events.Intake.FOLDED);
    } else {
      answer(shard, routed, NewJobs.open(shard, routed, now), Events.Intake.CREATED);
    }
  }

  private static void answer(
      ShardContext shard, Routed routed, StoredJob job, Events.Intake intake) {
    shard.events.enqueued(routed.enqueue().policy().queue(), intake);
    if (routed.caller() != null) {
      shard.layout.reply(
          shard.outlet,
          routed.caller(),
          new Answer.Accepted(
              shard.view(job, null),
              intake == Events.Intake.FOLDED,
              intake == Events.Intake.DUPLICATE));
    }
  }
}
