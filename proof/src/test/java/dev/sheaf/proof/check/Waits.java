package dev.sheaf.proof.check;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Checks the first starts of batches with {@code quiet} or {@code min_interval}. Those with {@code
 * quiet} must have no reason to be sealed early, and neither may have a {@code run_at}.
 */
final class Waits {
  private static final long DEADLINE_MARGIN_MS = 1_000;

  private record Start(Seen job, Sent opener) {}

  private Waits() {}

  static void check(History history, Families families) {
    Map<String, Start> lastOfKey = new HashMap<>();
    List<Seen> firsts =
        families.byRoot.values().stream()
            .map(family -> family.get(0))
            .filter(
                job -> job.isHandOut() && !job.items().isEmpty() && !history.wasHurried(job.id()))
            .sorted(Comparator.comparingLong(Seen::token))
            .toList();
    for (Seen job : firsts) {
      List<Sent> sent =
          job.items().stream()
              .map(item -> history.sent.get(item).get(0))
              .sorted(Comparator.comparingLong(Sent::place))
              .toList();
      Sent opener = sent.get(0);
      if (opener.waits().quietMs() > 0 && sent.size() < opener.limit()) {
        checkQuiet(job, opener.waits(), sent.get(sent.size() - 1).waits(), history.clockErrorMs);
      }
      Start last =
          opener.waits().minIntervalMs() > 0
              ? lastOfKey.put(opener.group(), new Start(job, opener))
              : null;
      if (last != null) {
        long gap = job.facts().dequeuedAt() - last.job.facts().dequeuedAt();
        Check.INTERVAL.require(
            gap + history.clockErrorMs >= last.opener.waits().minIntervalMs(),
            "%s left %d ms after %s",
            job,
            gap,
            last.job);
        Check.INTERVAL.require(
            last.opener.place() <= opener.place(), "%s overtook %s", last.job, job);
      }
    }
  }

  private static void checkQuiet(Seen job, Sent.Waits first, Sent.Waits last, long clockErrorMs) {
    long earliest =
        Math.min(
            Math.min(last.sentAt() + first.quietMs(), first.sentAt() + first.maxDelayMs()),
            job.facts().deadline() - DEADLINE_MARGIN_MS);
    Check.QUIET.require(
        job.facts().dequeuedAt() + clockErrorMs >= earliest,
        "%s was to wait until %d",
        job,
        earliest);
  }
}
