package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.dispatch.Offer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The jobs of one lane of a queue that a worker could take now, by deadline. */
public final class ReadyJobs {
  private static final int EXACT_MARKS = 8;

  /** Later marks are further apart, so that the largest offer fits a record. */
  private static final int DOUBLING_MARKS_UP_TO = 1 << 20;

  private final TimeIndex index;
  private final DeadlineCounts counts;

  ReadyJobs(BufferedStore store, String lane, boolean stored, IntSupplier capacity) {
    counts = new DeadlineCounts(store, lane, stored);
    index = new TimeIndex(store, Table.READY.key().text(lane).toBytes(), size() == 0, capacity);
  }

  public int size() {
    return counts.total();
  }

  public TimeIndex.@Nullable Entry first() {
    return size() == 0 ? null : index.first();
  }

  /** Samples for an offer: the first jobs, those at places 16, 32, 64 and so on, and the last. */
  public List<Offer.Mark> marks() {
    List<Offer.Mark> marks = new ArrayList<>();
    int wanted = 0;
    int rank = 0;
    for (TimeIndex.Entry entry : size() == 0 ? List.<TimeIndex.Entry>of() : index.head()) {
      if (rank++ == wanted) {
        marks.add(new Offer.Mark(wanted, entry.at(), entry.serial()));
        wanted = rankAfter(wanted);
      }
    }
    long counted = 0;
    Iterator<Map.Entry<Long, Integer>> spans = counts.byLastDeadline();
    while (wanted < size()) {
      Map.Entry<Long, Integer> span = spans.next();
      counted += span.getValue();
      for (; wanted < counted; wanted = rankAfter(wanted)) {
        marks.add(new Offer.Mark(wanted, span.getKey(), marks.get(marks.size() - 1).serial()));
      }
    }
    return marks;
  }

  /** Just the first job and the last; null if there is none. */
  public @Nullable List<Offer.Mark> ends() {
    List<Offer.Mark> marks = marks();
    return marks.isEmpty()
        ? null
        : marks.size() <= 2 ? marks : List.of(marks.get(0), marks.get(marks.size() - 1));
  }

  void add(TimeIndex.Entry entry) {
    index.add(entry);
    counts.change(entry.at(), 1);
  }

  void remove(TimeIndex.Entry entry) {
    index.remove(entry);
    counts.change(entry.at(), -1);
  }

  void flush() {
    counts.flush();
  }

  private int rankAfter(int rank) {
    long next =
        rank < EXACT_MARKS ? rank + 1 : rank < DOUBLING_MARKS_UP_TO ? 2L * rank : 16L * rank;
    return rank >= size() - 1 ? size() : (int) Math.min(size() - 1, next);
  }
}
