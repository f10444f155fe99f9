package dev.sheaf.engine.internal.fold;

import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that depends on a batch's form: how contributions join it, and how its payload is stored.
 *
 * <p>An instance belongs to one batch, and may keep on the heap what makes the next fold cheaper.
 * After {@link #flush} it can be dropped, since a new one reads the same from the batch's log.
 */
public sealed interface Fold permits ListFold, LatestFold, CustomFold {
  /** Returns null for a job that is no batch. */
  static @Nullable Fold of(Policy policy) {
    BatchRule rule = policy.batch();
    if (rule == null) {
      return null;
    }
    if (!(rule.form() instanceof BatchRule.ListForm list)) {
      return new CustomFold(rule);
    }
    if (policy.large() != null) {
      // Its stand-in is a list of distinct, ascending indexes, whose size means nothing.
      return new ListFold(list, Integer.MAX_VALUE);
    }
    return list.dedupBy() != null
        ? new LatestFold(list, rule.maxBytes())
        : new ListFold(list, rule.maxBytes());
  }

  /** Whether each contribution runs jq, for up to {@link CustomFold#STEPS} steps. */
  boolean runsJq();

  /** Throws {@link Refusal} if a contribution could not even be folded into itself. */
  void dryRun(Payload contribution, JqBudget budget);

  /** Returns the payloads of the new batches for a contribution that joins no open batch. */
  List<? extends Payload> split(Payload contribution);

  /** Replaces the batch's payload. */
  void write(PayloadLog log, Payload payload);

  /** Adds a contribution and returns null, or changes nothing and returns why it does not fit. */
  Events.@Nullable Seal add(PayloadLog log, ValidEnqueue contribution, FoldAllowance allowance);

  /** Whether a batch of this many items has reached the form's limit, if it has one. */
  boolean isFull(int items);

  /** Returns the payload as a worker gets it. */
  Payload read(PayloadLog log);

  /** The same, as text. */
  default byte[] json(PayloadLog log) {
    return read(log).json();
  }

  /** Writes to the log whatever {@link #add} has changed only on the heap. */
  void flush(PayloadLog log);

  /** Roughly the heap that this instance holds on to. */
  long heapBytes();
}
