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
 * Takes a batch apart by its handler's verdicts. Done items leave; rejected ones go to a dead job;
 * those to retry stay, and the job fails; the rest share the handler's own outcome.
 */
final class ItemVerdicts {
  private final ShardContext shard;
  private final Lifecycle lifecycle;
  private final JobOutcomes ending;

  ItemVerdicts(ShardContext shard, Lifecycle lifecycle, JobOutcomes ending) {
    this.shard = shard;
    this.lifecycle = lifecycle;
    this.ending = ending;
  }

  void apply(StoredJob job, Outcome outcome, long now) {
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
      reject(lifecycle.child(job, pick(all, verdicts.reject()), now), verdicts.reasons(), now);
    }
    if (retry.isEmpty() && rest.isEmpty()) {
      shard.payloads.set(job, pick(all, done));
      lifecycle.complete(job, now);
      return;
    }
    shard.queueOf(job).completedItems += done.cardinality();
    shard.payloads.set(job, pick(all, retry.isEmpty() ? rest : retry));
    if (retry.isEmpty()) {
      ending.apply(job, outcome, now);
      return;
    }
    if (!rest.isEmpty()) {
      // Snoozed or killed, which the items that are to be retried must not share.
      StoredJob others = lifecycle.child(job, pick(all, rest), now);
      shard.lines.join(others, job);
      ending.apply(others, outcome, now);
    }
    Failure failure =
        Objects.requireNonNullElse(
            outcome.failure(), Failure.of("the handler asked to retry " + items(job.items)));
    ending.fail(job, failure, outcome.kind() == Outcome.Kind.FAILED ? outcome.time() : 0, now);
  }

  private void reject(StoredJob rejected, List<String> reasons, long now) {
    rejected.reasons = reasons;
    String why =
        reasons.stream()
            .filter(reason -> !reason.isEmpty())
            .distinct()
            .collect(Collectors.joining("; "));
    ending.kill(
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
