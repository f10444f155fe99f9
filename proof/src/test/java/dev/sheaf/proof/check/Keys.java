package dev.sheaf.proof.check;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Checks order keys and unique keys by the order of hand-outs, which is total within a key. */
final class Keys {
  /** A family's hand-outs, less those after a retry by hand, and its places in enqueue order. */
  private record Turn(Seen first, Seen last, long firstPlace, long lastPlace) {}

  private Keys() {}

  static void check(History history, Families families) {
    Map<String, List<Turn>> keyQueues = new TreeMap<>();
    Map<String, List<Turn>> holders = new TreeMap<>();
    for (List<Seen> family : families.byRoot.values()) {
      Seen.Facts facts = family.get(0).facts();
      Turn turn =
          facts.keyQueue().isEmpty() && facts.uniqueKey().isEmpty()
              ? null
              : turnOf(history, families, family);
      if (turn != null) {
        (facts.keyQueue().isEmpty() ? holders : keyQueues)
            .computeIfAbsent(facts.keyQueue() + facts.uniqueKey(), unused -> new ArrayList<>())
            .add(turn);
      }
      for (Seen seen : family) {
        Check.UNIQUE_KEY.require(
            seen.items().stream().noneMatch(history.duplicates::contains),
            "%s holds the item of a duplicate",
            seen);
      }
    }
    for (List<Turn> keyQueue : keyQueues.values()) {
      keyQueue.sort(Comparator.comparingLong(turn -> turn.first.token()));
      for (int i = 1; i < keyQueue.size(); i++) {
        Turn ahead = keyQueue.get(i - 1);
        Turn behind = keyQueue.get(i);
        Check.ORDER_KEY.require(
            ahead.last.token() < behind.first.token(),
            "%s left before %s",
            behind.first,
            ahead.last);
        Check.ORDER_KEY.require(
            ahead.lastPlace <= behind.firstPlace, "%s overtook %s", ahead.first, behind.first);
      }
    }
    for (List<Turn> key : holders.values()) {
      for (int i = 1; i < key.size(); i++) {
        Turn holder = key.get(i - 1);
        Seen release =
            holder.first.facts().uniqueWhile().equals("queued") ? holder.first : holder.last;
        Check.UNIQUE_KEY.require(
            release.token() < key.get(i).first.token(),
            "%s left while its key was held by %s",
            key.get(i).first,
            release);
      }
    }
  }

  private static Turn turnOf(History history, Families families, List<Seen> family) {
    Seen first = family.get(0);
    if (!first.isHandOut() || first.items().isEmpty()) {
      return null;
    }
    Seen last = first;
    for (Seen seen : family) {
      last =
          seen.isHandOut() && !families.descendsFrom(seen.id(), history.retriedJobs::contains)
              ? seen
              : last;
    }
    List<Long> places =
        first.items().stream().map(item -> history.sent.get(item).get(0).place()).toList();
    return new Turn(first, last, Collections.min(places), Collections.max(places));
  }
}
