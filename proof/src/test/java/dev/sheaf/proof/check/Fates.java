package dev.sheaf.proof.check;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the one fate of every accepted item. */
final class Fates {
  private enum Fate {
    WAITING,
    RUNNING,
    COMPLETED,
    DEAD,
    COLLAPSED,
    DELETED
  }

  private final History history;
  private final long[] counts = new long[Fate.values().length];
  private final Map<Long, Integer> found = new HashMap<>();
  private long repeats;

  private Fates(History history) {
    this.history = history;
  }

  static Ledger count(History history, Families families) {
    Fates fates = new Fates(history);
    families.byRoot.values().forEach(family -> Families.tracks(family).forEach(fates::addSeen));
    history.sent.forEach(fates::addUnseen);
    long[] counts = fates.counts;
    return new Ledger(
        Arrays.stream(counts).sum(),
        counts[0],
        counts[1],
        counts[2],
        counts[3],
        counts[4],
        counts[5],
        fates.repeats);
  }

  private void addSeen(long item, List<Seen> track) {
    found.merge(item, 1, Integer::sum);
    long deliveries = track.stream().filter(Seen::isHandOut).count();
    long runs = track.stream().filter(seen -> seen.where() == Seen.Where.HANDLER).count();
    repeats += Math.max(0, (deliveries > 0 ? deliveries : runs) - 1);
    counts[fateOf(item, track).ordinal()]++;
  }

  private void addUnseen(long item, List<Sent> copies) {
    int seen = found.getOrDefault(item, 0);
    long missing = copies.stream().filter(Sent::sure).count() - seen;
    if (missing > 0) {
      boolean deleted = history.deletedItems.contains(item);
      Check.CONSERVATION.require(
          deleted
              || history.duplicates.contains(item)
              || history.latestWins.hasSuccessor(item)
              || (seen > 0 && copies.get(0).dedup()),
          "item %d was accepted and is in no job: %s",
          item,
          copies.get(0));
      counts[(deleted ? Fate.DELETED : Fate.COLLAPSED).ordinal()] += missing;
    }
  }

  private Fate fateOf(long item, List<Seen> track) {
    Seen last = null;
    Seen listed = null;
    boolean died = false;
    for (Seen seen : track) {
      last = seen.isHandOut() ? seen : last;
      listed = seen.where() == Seen.Where.LISTING ? seen : listed;
      died |= seen.where() == Seen.Where.DEAD;
    }
    boolean done =
        last == null
            ? history.handledItems.contains(item)
            : last.where() == Seen.Where.DIRECT || Verdict.of(history, last, item) == Verdict.DONE;
    died = last == null ? died : Leases.deathAfter(last, track) != null;
    boolean deleted = history.deletedItems.contains(item);
    if (listed != null) {
      Check.CONSERVATION.require(
          !deleted || history.sent.get(item).size() > 1,
          "item %d was deleted, but is in %s",
          item,
          listed);
      return listedFate(item, listed, done, died);
    }
    Check.CONSERVATION.require(
        done || died || deleted,
        "item %d is gone, neither completed nor dead; it was last in %s",
        item,
        last == null ? track.get(0) : last);
    return died ? Fate.DEAD : done ? Fate.COMPLETED : Fate.DELETED;
  }

  private static Fate listedFate(long item, Seen listed, boolean done, boolean died) {
    switch (listed.facts().status()) {
      case "completed" -> {
        Check.STALE_RESULT.require(
            done, "item %d is in %s, but its last lease did not say done", item, listed);
        return Fate.COMPLETED;
      }
      case "dead" -> {
        Check.CONSERVATION.require(
            died, "item %d is in %s, but not in the dead topic", item, listed);
        return Fate.DEAD;
      }
      case "in_flight" -> {
        return Fate.RUNNING;
      }
      default -> {
        return Fate.WAITING;
      }
    }
  }
}
