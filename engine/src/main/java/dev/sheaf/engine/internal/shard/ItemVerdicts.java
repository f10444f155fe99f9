package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Takes a batch apart by its handler's verdicts on single items. Items that are done leave it.
 * Rejected ones move to a new dead job. Those to retry stay, and the job fails. Items with no
 * verdict share the outcome of the whole run.
 */
final class ItemVerdicts {
  private ItemVerdicts() {}

  static void apply(ShardContext shard, StoredJob job, Outcome outcome, long now) {
    Payload.Listed all = shard.payloads.listed(job);
    Verdicts verdicts = outcome.verdicts();
    BitSet done = (BitSet) verdicts.done().clone();
    BitSet retry = (BitSet) verdicts.retry().clone();
    BitSet rest = new BitSet();
    rest.set(0, job.items);
    List.of(done, retry, verdicts.reject()).forEach(rest::andNot);
    if (outcome.kind() == Outcome.Kind.DONE
        || (outcome.kind() == Outcome.Kind.FAILED && !retry.isEmpty())) {
      (outcome.kind() == Outcome.Kind.DONE ? done : retry).or(rest);
      rest.clear();
    }
    if (!verdicts.reject().isEmpty()) {
      reject(
          shard,
          shard.lifecycle.child(job, pick(all, verdicts.reject()), now),
          verdicts.reasons(),
          now);
    }
    if (retry.isEmpty() && rest.isEmpty()) {
      shard.payloads.set(job, pick(all, done));
      shard.lifecycle.complete(job, now);
      return;
    }
    shard.queueOf(job).completedItems += done.cardinality();
    shard.payloads.set(job, pick(all, retry.isEmpty() ? rest : retry));
    if (retry.isEmpty()) {
      JobOutcomes.apply(shard, job, outcome, now);
      return;
    }
    if (!rest.isEmpty()) {
      // The run was snoozed, throttled or killed, which must not apply to the items that are to be
      // retried.
      StoredJob others = shard.lifecycle.child(job, pick(all, rest), now);
      shard.orderKeys.join(others, job);
      JobOutcomes.apply(shard, others, outcome, now);
    }
    Failure failure =
        Objects.requireNonNullElse(
            outcome.failure(), Failure.of("the handler asked to retry " + items(job.items)));
    JobOutcomes.fail(
        shard, job, failure, outcome.kind() == Outcome.Kind.FAILED ? outcome.time() : 0, now);
  }

  private static void reject(
      ShardContext shard, StoredJob rejected, List<String> reasons, long now) {
    rejected.reasons = reasons;
    String why =
        reasons.stream()
            .filter(reason -> !reason.isEmpty())
            .distinct()
            .collect(Collectors.joining("; "));
    JobOutcomes.kill(
        shard,
        rejected,
        new Failure(
            why.isEmpty() ? "the handler rejected " + items(rejected.items) : why,
            "rejected",
            null),
        now);
  }

  private static String items(int count) {
    return count == 1 ? "1 item" : count + " items";
  }

  private static Payload.Listed pick(Payload.Listed all, BitSet indexes) {
    return all.with(indexes.stream().mapToObj(all.items()::get).toList());
  }
}
