package dev.sheaf.protocol.internal.enqueue;

import org.jspecify.annotations.Nullable;

/**
 * An enqueue that has passed every check but the dry run of its jq.
 *
 * @param runAt its earliest start, with the default applied
 * @param future whether that start was still ahead when it was accepted
 * @param payload a stand-in, if the policy has a {@link PayloadRef}
 */
public record ValidEnqueue(
    Policy policy,
    long runAt,
    boolean future,
    Payload payload,
    @Nullable Idempotency idempotency,
    @Nullable Traceparent traceparent) {
  /** How many batches this makes if it joins none. */
  public int batches() {
    BatchRule batch = policy.batch();
    BatchRule.ListForm list = policy.listForm();
    return batch != null && list != null && payload instanceof Payload.Listed listed
        ? listed.split(list.limit(), batch.maxBytes()).size()
        : 1;
  }

  public boolean hasCustomFold() {
    return policy.batch() != null && policy.listForm() == null;
  }

  public ValidEnqueue with(Policy other) {
    return new ValidEnqueue(other, runAt, future, payload, idempotency, traceparent);
  }

  /** With the trace context of its record's header, unless it has its own. */
  public ValidEnqueue orTracedBy(@Nullable Traceparent header) {
    return header == null || traceparent != null
        ? this
        : new ValidEnqueue(policy, runAt, future, payload, idempotency, header);
  }
}
