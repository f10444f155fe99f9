package dev.sheaf.worker.internal.handle;

import dev.sheaf.client.BatchKind;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import dev.sheaf.worker.Batch;
import dev.sheaf.worker.Item;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call of a batch handler, and its verdicts on the items. */
final class BatchRun<P, I> extends HandlerCall<P> implements Batch<P, I> {
  private static final int REASONS_IN_MESSAGE = 10;

  private enum Verdict {
    DONE,
    RETRY,
    REJECT
  }

  private record Judgement(Verdict verdict, String reason) {}

  private final class Entry implements Item<I> {
    private final int index;
    private volatile @Nullable Judgement judgement;

    Entry(int index) {
      this.index = index;
    }

    @Override
    public int index() {
      return index;
    }

    @Override
    public I value() {
      return values.get(index);
    }

    @Override
    public void done() {
      judgement = new Judgement(Verdict.DONE, "");
    }

    @Override
    public void retry(String reason) {
      judgement = new Judgement(Verdict.RETRY, String.valueOf(reason));
    }

    @Override
    public void reject(String reason) {
      judgement = new Judgement(Verdict.REJECT, String.valueOf(reason));
    }
  }

  private final List<I> values;
  private final List<Entry> entries = new ArrayList<>();

  /**
   * Whether the job was batched at the kind's path, so that an item's index means the same to the
   * service. A producer that does not use the kind may have batched it at another path.
   */
  private final boolean sameList;

  BatchRun(JobView view, BatchKind<P, I> kind) {
    super(view, kind::payloadOf);
    values = kind.itemsOf(job());
    for (int i = 0; i < values.size(); i++) {
      entries.add(new Entry(i));
    }
    BatchRule.ListForm list = view.policy().listForm();
    sameList = list != null && list.path().equals(kind.path());
  }

  @Override
  public List<Item<I>> items() {
    return Collections.unmodifiableList(entries);
  }

  @Override
  public List<I> values() {
    return values;
  }

  /** The handler's own outcome together with its verdicts. */
  Outcome judged(Outcome own) {
    Map<Verdict, BitSet> sets = new EnumMap<>(Verdict.class);
    Function<Verdict, BitSet> set =
        verdict -> sets.computeIfAbsent(verdict, unused -> new BitSet());
    List<String> rejections = new ArrayList<>();
    Set<String> retries = new LinkedHashSet<>();
    for (Entry entry : entries) {
      Judgement judgement = entry.judgement;
      if (judgement != null) {
        set.apply(judgement.verdict).set(entry.index);
        if (judgement.verdict == Verdict.REJECT) {
          rejections.add(judgement.reason);
        } else if (judgement.verdict == Verdict.RETRY && retries.size() < REASONS_IN_MESSAGE) {
          retries.add(judgement.reason);
        }
      }
    }
    if (sameList) {
      Failure failure =
          own.failure() != null || retries.isEmpty()
              ? own.failure()
              : Failure.of(String.join("; ", retries));
      Verdicts verdicts =
          new Verdicts(
              set.apply(Verdict.DONE),
              set.apply(Verdict.RETRY),
              set.apply(Verdict.REJECT),
              rejections);
      return new Outcome(own.kind(), own.time(), failure, verdicts, own.runMs());
    }
    retries.addAll(rejections);
    return retries.isEmpty() || own.kind() != Outcome.Kind.DONE
        ? own
        : Outcome.failed(
            Failure.of(
                "items failed, and the job was not batched at its kind's path, so it fails as a whole: "
                    + String.join("; ", retries)));
  }
}
