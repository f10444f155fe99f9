package dev.sheaf.worker.internal.handle;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.send.ViewedJob;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.ListCutter;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;

/**
 * Runs a batch without the items that do not fit its kind's item class, so that they fail alone.
 * They are retried, not rejected: a newer worker may be able to read them.
 */
final class UnreadableItems {
  private UnreadableItems() {}

  /**
   * {@code cause} is what reading the whole list threw. It is rethrown if the job must fail as a
   * whole.
   */
  static Outcome runWithout(
      JobView job, BatchKind<?, ?> kind, SheafException cause, Function<JobView, Outcome> handler) {
    BatchRule.ListForm list = job.policy().listForm();
    // A batch that is bisected on failure must fail whole. Halving it finds these items too.
    if (list == null || list.bisect() || !list.path().equals(kind.path())) {
      throw cause;
    }
    JsonPath path = JsonPath.parse(list.path());
    Payload.Listed all = ListCutter.cut(Json.read(requireNonNull(job.payload())), path);
    Payload.Listed bare = ListCutter.cut(path.emptyList(), path);
    List<Integer> fitting = new ArrayList<>();
    BitSet retry = new BitSet();
    for (int i = 0; i < all.items().size(); i++) {
      try {
        kind.itemsOf(ViewedJob.of(with(job, bare.with(List.of(all.items().get(i))))));
        fitting.add(i);
      } catch (SheafException unreadable) {
        retry.set(i);
      }
    }
    if (fitting.isEmpty()) {
      throw cause;
    }
    Outcome own =
        handler.apply(with(job, all.with(fitting.stream().map(all.items()::get).toList())));
    Verdicts verdicts = own.verdicts();
    retry.or(asDelivered(verdicts.retry(), fitting));
    Failure failure = own.failure() != null ? own.failure() : JobRunner.failure(cause);
    return new Outcome(
        own.kind(),
        own.time(),
        failure,
        new Verdicts(
            asDelivered(verdicts.done(), fitting),
            retry,
            asDelivered(verdicts.reject(), fitting),
            verdicts.reasons()),
        own.runMs());
  }

  private static BitSet asDelivered(BitSet judged, List<Integer> fitting) {
    BitSet delivered = new BitSet();
    judged.stream().map(fitting::get).forEach(delivered::set);
    return delivered;
  }

  private static JobView with(JobView job, Payload.Listed payload) {
    return new JobView(
        job.id(),
        job.policy(),
        job.status(),
        job.attempts(),
        job.stalls(),
        payload.items().size(),
        job.sealed(),
        job.times(),
        job.parent(),
        job.reasons(),
        payload.json(),
        null,
        job.traceparents());
  }
}
