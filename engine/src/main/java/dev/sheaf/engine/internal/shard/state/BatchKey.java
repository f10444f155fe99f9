package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.Out;
import org.jspecify.annotations.Nullable;

/** What the enqueues of one batch share, and so do the batches that follow one another. */
record BatchKey(
    String queue, @Nullable String tenant, String type, @Nullable String orderKey, String key) {
  static BatchKey of(Policy policy) {
    return new BatchKey(
        policy.queue(),
        policy.tenant(),
        policy.type(),
        policy.orderKey(),
        requireNonNull(policy.batch()).key());
  }

  Out in(Table table) {
    return table
        .key()
        .text(Scope.of(queue, tenant))
        .text(type)
        .optional(orderKey, Out::text)
        .text(key);
  }
}
