package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.dispatch.Offer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/**
 * Samples a lane for an offer: the first jobs, those at places 16, 32, 64 and so on, and the last.
 */
final class Marks {
  static final int EXACT = 8;

  private Marks() {}

  /** {@code head} has at least the first job. The deadlines of those after it are estimated. */
  static List<Offer.Mark> of(Collection<TimeIndex.Entry> head, DeadlineCounts counts, int size) {
    List<Offer.Mark> marks = new ArrayList<>();
    int wanted = 0;
    int rank = 0;
    for (TimeIndex.Entry entry : head) {
      if (rank++ == wanted && wanted < size) {
        marks.add(new Offer.Mark(wanted, entry.at(), entry.serial()));
        wanted = rankAfter(wanted, size);
      }
    }
    long counted = 0;
    Iterator<Map.Entry<Long, Integer>> spans = counts.byLastDeadline();
    while (wanted < size) {
      Map.Entry<Long, Integer> span = spans.next();
      counted += span.getValue();
      for (; wanted < Math.min(size, counted); wanted = rankAfter(wanted, size)) {
        marks.add(new Offer.Mark(wanted, span.getKey(), marks.get(marks.size() - 1).serial()));
      }
    }
    return marks;
  }

  private static int rankAfter(int rank, int size) {
    return rank >= size - 1 ? size : (int) Math.min(size - 1, rank < EXACT ? rank + 1 : 2L * rank);
  }
}
