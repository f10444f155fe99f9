package dev.sheaf.proof.check;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks what each job holds against the enqueues that were sent. */
final class Batches {
  private Batches() {}

  static void check(History history, Families families) {
    Map<Long, Integer> folds = new HashMap<>();
    for (List<Seen> family : families.byRoot.values()) {
      family.forEach(seen -> checkContent(history, families, seen));
      checkLimits(history, family.get(0));
      for (long item : Families.tracks(family).keySet()) {
        Check.FOLDED_ONCE.require(
            folds.merge(item, 1, Integer::sum) <= history.sent.get(item).size(),
            "item %d is in %s and in an earlier job",
            item,
            family.get(0));
      }
      checkSealed(family);
    }
  }

  private static void checkContent(History history, Families families, Seen seen) {
    Check.FOLDED_ONCE.require(
        new HashSet<>(seen.items()).size() == seen.items().size(), "an item is twice in %s", seen);
    String group = null;
    for (long item : seen.items()) {
      List<Sent> copies = history.sent.get(item);
      Check.CONSERVATION.require(
          copies != null, "item %d was never accepted, but is in %s", item, seen);
      Sent sent = copies.get(0);
      Check.LIMITS.require(
          group == null || group.equals(sent.group()), "%s mixes batch keys", seen);
      group = sent.group();
      long start = seen.facts().dequeuedAt();
      Check.NOT_EARLY.require(
          start == 0
              || start + history.clockErrorMs >= sent.runAt()
              || families.descendsFrom(seen.id(), history::wasHurried),
          "%s left before its run_at of %d",
          seen,
          sent.runAt());
    }
  }

  /** The rules are those of the enqueue that opened the batch. Later sightings only lose items. */
  private static void checkLimits(History history, Seen seen) {
    List<Long> items = seen.items();
    if (items.isEmpty()) {
      return;
    }
    Sent opener =
        items.stream()
            .map(item -> history.sent.get(item).get(0))
            .min(Comparator.comparingLong(Sent::place))
            .orElseThrow();
    Check.LIMITS.require(
        items.size() <= opener.limit(), "%s passes its limit of %d", seen, opener.limit());
    Check.LIMITS.require(
        seen.bytes() <= opener.maxBytes() || items.size() == 1,
        "%s has %d bytes, of at most %d",
        seen,
        seen.bytes(),
        opener.maxBytes());
    Check.LIMITS.require(
        !opener.sorted()
            || !seen.numeric()
            || seen.where() == Seen.Where.LISTING
            || items.equals(items.stream().sorted().toList()),
        "%s is not sorted",
        seen);
  }

  /** Each sighting holds only items that the job, or else its parent, had at its last hand-out. */
  private static void checkSealed(List<Seen> family) {
    Map<String, Set<Long>> had = new HashMap<>();
    Set<Long> first = null;
    for (Seen seen : family) {
      Set<Long> before =
          seen.isHandOut() || seen.where() == Seen.Where.LISTING ? had.get(seen.id()) : null;
      before = before == null ? first : before;
      Check.SEALED.require(
          before == null || before.containsAll(seen.items()),
          "%s gained items after it was sealed with %s",
          seen,
          before);
      if (seen.isHandOut()) {
        had.put(seen.id(), new HashSet<>(seen.items()));
        first = first == null ? had.get(seen.id()) : first;
      }
    }
  }
}
