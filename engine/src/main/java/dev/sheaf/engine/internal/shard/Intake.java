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
  private record Added(StoredJob job, Events.Intake intake) {}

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
    byte[] key = once == null ? null : shard.receipts.key(policy, once);
    Answer.Accepted receipt =
        key == null ? null : shard.receipts.ofResend(key, policy, routed.acceptedAt());
    Events.Intake intake = Events.Intake.DUPLICATE;
    if (receipt == null) {
      Added added = add(shard, routed, now);
      if (added == null) {
        return;
      }
      intake = added.intake;
      if (key != null || routed.caller() != null) {
        receipt =
            new Answer.Accepted(
                shard.receiptView(added.job, now),
                intake == Events.Intake.FOLDED,
                intake == Events.Intake.DUPLICATE);
        if (key != null && once != null) {
          shard.receipts.keep(key, routed.acceptedAt() + once.windowMs(), receipt);
        }
      }
    }
    shard.events.enqueued(policy.queue(), intake);
    if (intake == Events.Intake.DUPLICATE) {
      Chunks.freeUnlessHeld(shard, policy);
    }
    if (receipt != null) {
      shard.layout.reply(shard.outlet, routed.caller(), receipt);
    }
  }

  /** Returns null if it refuses the enqueue. */
  private static @Nullable Added add(ShardContext shard, Routed routed, long now) {
    ValidEnqueue enqueue = routed.enqueue();
    Policy policy = enqueue.policy();
    StoredJob holder = policy.unique() == null ? null : shard.jobs.holderOf(policy);
    if (holder != null) {
      return new Added(holder, Events.Intake.DUPLICATE);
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
        ? new Added(open, Events.Intake.FOLDED)
        : new Added(NewJobs.open(shard, routed, now), Events.Intake.CREATED);
  }
}
