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
  private final ShardContext shard;
  private final Folding folding;
  private final NewJobs opening;
  private final Rejections rejections;

  Intake(ShardContext shard, Lifecycle lifecycle) {
    this.shard = shard;
    this.folding = new Folding(shard, lifecycle);
    this.opening = new NewJobs(shard, lifecycle);
    this.rejections = new Rejections(shard.layout, shard.outlet, shard.events);
  }

  /** Takes in one record, which a router wrote at {@code routedAt}. */
  void receive(List<Routed> enqueues, long routedAt, long now) {
    List<Routed> unseen = unseen(enqueues);
    if (!unseen.isEmpty()) {
      shard.delay.note(unseen.get(0).source().timestamp(), routedAt, now);
      accept(unseen, now);
    }
  }

  /** Notes the enqueues as applied, and returns those that were not applied before. */
  List<Routed> unseen(List<Routed> enqueues) {
    List<Routed> unseen = new ArrayList<>(enqueues.size());
    for (Routed routed : enqueues) {
      if (shard.meta.apply(routed.source())) {
        unseen.add(routed);
      } else {
        shard.events.replayed();
      }
    }
    return unseen;
  }

  void accept(List<Routed> enqueues, long now) {
    shard.allowance.refill(shard.delay.isBehind(now), now);
    for (Routed routed : enqueues) {
      accept(routed, now);
      shard.jobs.trim();
    }
  }

  private void accept(Routed routed, long now) {
    ValidEnqueue enqueue = routed.enqueue();
    Policy policy = enqueue.policy();
    StoredJob holder = policy.unique() == null ? null : shard.jobs.holderOf(policy.unique());
    if (holder != null) {
      answer(routed, holder, Events.Intake.DUPLICATE);
      return;
    }
    if (!shard.queues.admits(policy.queue())) {
      rejections.reject(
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
    if (open != null && folding.foldOrSeal(open, enqueue, now)) {
      answer(routed, open, Events.Intake.FOLDED);
    } else {
      answer(routed, opening.open(routed, now), Events.Intake.CREATED);
    }
  }

  private void answer(Routed routed, StoredJob job, Events.Intake intake) {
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
