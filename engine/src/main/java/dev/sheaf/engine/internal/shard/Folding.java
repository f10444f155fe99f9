package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import org.jspecify.annotations.Nullable;

/** Adds a contribution to an open batch, under the rules of the enqueue that opened it. */
final class Folding {
  private Folding() {}

  /** Returns false if the contribution does not fit. The batch is then sealed, unchanged. */
  static boolean foldOrSeal(ShardContext shard, StoredJob batch, ValidEnqueue enqueue, long now) {
    Events.Seal refusal =
        enqueue.policy().large() != null
            ? Events.Seal.BYTES
            : shard.payloads.add(batch, enqueue, shard.allowance);
    if (refusal != null) {
      shard.lifecycle.seal(batch, refusal, now);
      return false;
    }
    shard.jobs.traces.add(batch, enqueue.traceparent());
    shard.holds.joined(batch, enqueue, now);
    Events.Seal full = fullness(batch);
    if (full != null) {
      shard.lifecycle.seal(batch, full, now);
    } else {
      shard.jobs.save(batch);
    }
    return true;
  }

  /** Why the batch can take nothing more, or null if it can. */
  static Events.@Nullable Seal fullness(StoredJob batch) {
    if (requireNonNull(batch.fold).isFull(batch.items)) {
      return Events.Seal.LIMIT;
    }
    return batch.payloadBytes() >= requireNonNull(batch.policy.batch()).maxBytes()
        ? Events.Seal.BYTES
        : null;
  }
}
