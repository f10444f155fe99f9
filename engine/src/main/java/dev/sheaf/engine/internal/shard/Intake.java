package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.route.Rejections;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** Takes in an enqueue, unless it is a resend. */
  private static void accept(ShardContext shard, Routed routed, long now) {
    Policy policy = routed.enqueue().policy();
    Idempotency once = routed.enqueue().idempotency();
    if (once == null) {
      answer(shard, routed, add(shard, routed, now));
      return;
    }
    byte[] key = shard.receipts.key(policy, once);
    Answer.Accepted receipt = shard.receipts.ofResend(key, policy, routed.acceptedAt());
    if (receipt == null) {
      receipt = add(shard, routed, now);
      if (receipt != null) {
        shard.receipts.keep(key, routed.acceptedAt() + once.windowMs(), receipt);
      }
    }
    answer(shard, routed, receipt);
  }

  /** Returns null if it refuses the enqueue. */
  private static Answer.@Nullable Accepted add(ShardContext shard, Routed routed, long now) {
    ValidEnqueue enqueue = routed.enqueue();
    Policy policy = enqueue.policy();
    StoredJob holder = policy.unique() == null ? null : shard.jobs.holderOf(policy.unique());
    if (holder != null) {
      return new Answer.Accepted(shard.view(holder, null), false, true);
    }
    if (!shard.queues.admits(policy.queue())) {
      String problem =
          "%s would pass the limit of %d queues that hold jobs in one shard"
              .formatted(Json.quote(policy.queue()), Limits.QUEUES_IN_SHARD);
      new Rejections(shard.layout, shard.outlet, shard.events)
          .reject(routed, Refusal.of("queue", problem));
      return null;
    }
    shard.queues.get(policy.queue()).enqueuedItems +=
        enqueue.payload() instanceof Payload.Listed listed ? listed.items().size() : 1;
    StoredJob open =
        policy.batch() == null || enqueue.future() ? null : shard.jobs.openBatch(policy);
    return open != null && Folding.foldOrSeal(shard, open, enqueue, now)
        ? new Answer.Accepted(shard.view(open, null), true, false)
        : new Answer.Accepted(shard.view(NewJobs.open(shard, routed, now), null), false, false);
  }

  private static void answer(ShardContext shard, Routed routed, Answer.@Nullable Accepted receipt) {
    if (receipt == null) {
      return;
    }
    Policy policy = routed.enqueue().policy();
    Events.Intake intake = receipt.folded() ? Events.Intake.FOLDED : Events.Intake.CREATED;
    shard.events.enqueued(policy.queue(), receipt.duplicate() ? Events.Intake.DUPLICATE : intake);
    if (receipt.duplicate()) {
      Chunks.freeUnlessHeld(shard, policy);
    }
    shard.layout.reply(shard.outlet, routed.caller(), receipt);
  }
}
