package dev.sheaf.proof.check;

import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import java.util.List;

/**
 * Follows each item from one delivery to the next. A job is marked as a suspect from the lapse of a
 * lease until a result is applied, which tells from the outside whether a result came in time. All
 * that changed between two deliveries must then follow from the first result of the earlier one.
 */
final class Leases {
  private static final int FATAL_STALL = 5;

  private final History history;
  private final Families families;

  private Leases(History history, Families families) {
    this.history = history;
    this.families = families;
  }

  static void check(History history, Families families) {
    Leases leases = new Leases(history, families);
    families.byRoot.values().forEach(family -> Families.tracks(family).forEach(leases::follow));
  }

  /** The dead record that ended this delivery of the track's item, or null. */
  static Seen deathAfter(Seen delivery, List<Seen> track) {
    for (Seen seen : track) {
      if (seen.where() == Seen.Where.DEAD
          && seen.facts().dequeuedAt() == delivery.facts().dequeuedAt()) {
        return seen;
      }
    }
    return null;
  }

  private void follow(long item, List<Seen> track) {
    Seen last = null;
    int listed = 0;
    for (Seen seen : track) {
      listed += seen.where() == Seen.Where.LISTING ? 1 : 0;
      Check.ONE_LIVE_JOB.require(listed <= 1, "item %d is in %s and in another job", item, seen);
      if (!seen.isHandOut()) {
        continue;
      }
      Check.NOT_EARLY.require(
          seen.facts().dequeuedAt() + history.clockErrorMs + 1_000 >= seen.facts().readyAt(),
          "%s left before it was ready",
          seen);
      Seen death = deathAfter(seen, track);
      if (death != null) {
        checkDeath(item, seen, death);
      }
      if (last != null) {
        checkStep(item, last, seen, deathAfter(last, track));
      }
      last = seen;
    }
  }

  private void checkDeath(long item, Seen delivery, Seen death) {
    Verdict verdict = Verdict.of(history, delivery, item);
    Seen.Facts before = delivery.facts();
    int retryLimit = (wasPatched(death) ? death.facts() : before).retryLimit();
    boolean earned =
        verdict == Verdict.KILLED
            || (verdict == Verdict.FAILED && before.attempts() >= retryLimit)
            || (before.stalls() + 1 >= FATAL_STALL
                && death.facts().stalls() == before.stalls() + 1);
    Check.STALE_RESULT.require(
        earned,
        "item %d died in %s, but its lease ended as %s: %s",
        item,
        death,
        verdict,
        delivery);
  }

  private void checkStep(long item, Seen last, Seen next, Seen death) {
    Check.ONE_LIVE_JOB.require(
        last.where() == Seen.Where.MAILBOX
            && next.token() > last.token()
            && families.descendsFrom(next.id(), last.id()::equals),
        "item %d is in %s and in %s",
        item,
        last,
        next);
    if (death != null) {
      Check.ONE_LIVE_JOB.require(
          history.retriedJobs.contains(death.id()),
          "item %d ran again after it died: %s",
          item,
          next);
      Check.STALE_RESULT.require(
          next.facts().attempts() == 0, "a retry by hand left attempts spent: %s", next);
      return;
    }
    if (next.where() == Seen.Where.DIRECT) {
      // Its record does not say whether it is a suspect, and so whether its last result counted.
      Check.PATCH.require(wasPatched(next), "%s got into a direct queue from %s", next, last);
      return;
    }
    int spent = next.facts().attempts() - last.facts().attempts();
    int stalled = next.facts().stalls() - last.facts().stalls();
    Verdict verdict = next.suspect() ? Verdict.NONE : Verdict.of(history, last, item);
    Check.ONE_LIVE_JOB.require(
        verdict != Verdict.DONE && verdict != Verdict.KILLED,
        "item %d was %s in %s, and ran again in %s",
        item,
        verdict,
        last,
        next);
    boolean split = !next.id().equals(last.id());
    boolean handedBack =
        history.endings.get(new History.LeaseKey(last.id(), last.token()))
            == Result.Signal.HANDED_BACK;
    boolean explained =
        switch (verdict) {
          case FAILED ->
              spent == (split ? 0 : 1)
                  && stalled == 0
                  && (next.facts().attempts() <= next.facts().retryLimit() || wasPatched(next));
          case SNOOZED, THROTTLED -> spent == 0 && stalled == 0;
          default ->
              spent == 0
                  && (next.suspect()
                      ? stalled == 0 || stalled == 1
                      : handedBack && !last.suspect() && !split && stalled == 0)
                  && (split || next.items().size() == last.items().size());
        };
    Check.STALE_RESULT.require(
        explained,
        "%s ended as %s for item %d, which does not explain %s",
        last,
        verdict,
        item,
        next);
    if (verdict != Verdict.NONE
        && verdict != Verdict.THROTTLED
        && !history.retriedJobs.contains(next.id())
        && !wasPatched(next)) {
      checkWait(verdict, last, next);
    }
  }

  private boolean wasPatched(Seen job) {
    return families.descendsFrom(job.id(), history.patchedJobs::contains);
  }

  private void checkWait(Verdict verdict, Seen last, Seen next) {
    Outcome outcome = Verdict.outcomeOf(history, last);
    long earliest;
    if (verdict == Verdict.SNOOZED) {
      earliest = last.facts().dequeuedAt() + outcome.time();
    } else if (outcome.kind() == Outcome.Kind.FAILED && outcome.time() != 0) {
      earliest = outcome.time();
    } else {
      earliest = last.facts().dequeuedAt() + last.facts().baseMs();
    }
    Check.NOT_EARLY.require(
        next.facts().dequeuedAt() + history.clockErrorMs >= earliest,
        "%s was to wait until %d",
        next,
        earliest);
  }
}
