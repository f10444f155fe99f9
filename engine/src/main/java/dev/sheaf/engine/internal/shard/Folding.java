package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.fold.CustomFold;
import dev.sheaf.engine.internal.fold.ParsedPayload;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Status;
import org.jspecify.annotations.Nullable;

/** Adds a contribution to an open batch, under the rules of the enqueue that opened it. */
final class Folding {
  private final ShardContext shard;
  private final Lifecycle lifecycle;

  Folding(ShardContext shard, Lifecycle lifecycle) {
    this.shard = shard;
    this.lifecycle = lifecycle;
  }

  /** Returns false if the contribution does not fit. The batch is then sealed, unchanged. */
  boolean foldOrSeal(StoredJob batch, ValidEnqueue enqueue, long now) {
    Events.Seal refusal = fold(batch, enqueue);
    if (refusal != null) {
      lifecycle.seal(batch, refusal, now);
      return false;
    }
    long deadline = enqueue.runAt() + enqueue.policy().maxLatencyMs();
    if (deadline < batch.deadline) {
      batch.deadline = deadline;
      if (batch.status == Status.SCHEDULED) {
        batch.readyAt = Math.max(now, NewJobs.holdEnd(batch.readyAt, deadline));
        batch.status = batch.readyAt > now ? Status.SCHEDULED : Status.READY;
      }
      shard.lines.reorder(batch);
    }
    Events.Seal full = fullness(batch);
    if (full != null) {
      lifecycle.seal(batch, full, now);
    } else {
      shard.jobs.save(batch);
    }
    return true;
  }

  /** Why the batch can take nothing more, or null if it can. */
  static Events.@Nullable Seal fullness(StoredJob batch) {
    BatchRule.ListForm list = batch.policy.listForm();
    if (list != null && batch.items >= list.limit()) {
      return Events.Seal.LIMIT;
    }
    return batch.payloadBytes() >= requireNonNull(batch.policy.batch()).maxBytes()
        ? Events.Seal.BYTES
        : null;
  }

  private Events.@Nullable Seal fold(StoredJob batch, ValidEnqueue enqueue) {
    BatchRule rule = requireNonNull(batch.policy.batch());
    BatchRule.ListForm list = batch.policy.listForm();
    BatchRule.ListForm offered = enqueue.policy().listForm();
    if (list == null && offered == null) {
      return pay(batch, enqueue) ? foldCustom(batch, rule, enqueue.payload()) : Events.Seal.COST;
    }
    if (list == null || offered == null || !list.path().equals(offered.path())) {
      return Events.Seal.FORM;
    }
    Payload.Listed added = (Payload.Listed) enqueue.payload();
    if (batch.items + added.items().size() > list.limit()) {
      return Events.Seal.LIMIT;
    }
    int comma = batch.items > 0 && !added.items().isEmpty() ? 1 : 0;
    if (batch.payloadBytes() + comma + added.itemBytes() > rule.maxBytes()) {
      return Events.Seal.BYTES;
    }
    if (list.dedup() && !pay(batch, enqueue)) {
      return Events.Seal.COST;
    }
    shard.payloads.append(batch, added.items());
    return null;
  }

  /** The jq of this fold is taken to cost what that of the last one did. */
  private boolean pay(StoredJob batch, ValidEnqueue enqueue) {
    return shard.allowance.pay(
        shard.payloads.unreadBytes(batch),
        batch.policy.listForm() == null,
        shard.payloads.rewrittenBytes(batch),
        batch.foldSteps,
        enqueue.payload().size());
  }

  private Events.@Nullable Seal foldCustom(StoredJob batch, BatchRule rule, Payload added) {
    ParsedPayload payload = shard.payloads.parsed(batch);
    JqBudget budget = new JqBudget(CustomFold.STEPS);
    Events.Seal refusal = CustomFold.fold(rule, payload, added.json(), budget);
    if (refusal == null) {
      shard.payloads.setParsed(batch, payload);
      batch.foldSteps = CustomFold.STEPS - budget.remaining();
      batch.items++;
    }
    return refusal;
  }
}
