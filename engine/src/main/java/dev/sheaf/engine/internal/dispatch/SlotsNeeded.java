package dev.sheaf.engine.internal.dispatch;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/**
 * How many worker slots one queue needs to meet its deadlines: those for the jobs that keep
 * arriving, plus those for the backlog at its tightest deadline.
 */
final class SlotsNeeded {
  private static final long WINDOW_MS = 10_000;
  private static final int WINDOWS = 6;
  private static final long HOLD_MS = 60_000;

  /** The time that new workers need to start. */
  private static final long SCALE_UP_MS = 45_000;

  /** A backlog is given at least this long to clear, or an overdue one would need endless slots. */
  private static final long MIN_HORIZON_MS = 30_000;

  private record Sample(long at, long slots) {}

  private record Due(long deadline, int jobs) {}

  private final long[] arrivals = new long[WINDOWS];
  private final ArrayDeque<Sample> peaks = new ArrayDeque<>();
  private long window;
  private long arriving;
  private double jobMs = 1_000;
  private long runs;
  private long activeAt;

  void record(Offer.Activity activity, long now) {
    roll(now);
    activeAt = now;
    arriving += activity.arrivals();
    if (activity.runs() > 0) {
      runs = Math.min(100, runs + activity.runs());
      double weight = Math.min(1, (double) activity.runs() / runs);
      jobMs += weight * ((double) activity.runMs() / activity.runs() - jobMs);
    }
  }

  /** Returns the highest figure of the last minute, given every shard's supply of this queue. */
  long update(List<Offer.Supply> supplies, long now) {
    roll(now);
    if (supplies.stream().anyMatch(Offer.Supply::paused)) {
      peaks.clear();
      Arrays.fill(arrivals, 0);
      return 0;
    }
    long[] rates = Arrays.stream(arrivals).sorted().toArray();
    double perMs = (rates[WINDOWS / 2 - 1] + rates[WINDOWS / 2]) / 2.0 / WINDOW_MS;
    long ready = supplies.stream().mapToLong(Offer.Supply::ready).sum();
    long slots =
        (long) Math.ceil(perMs * jobMs + Math.min((double) ready, forBacklog(supplies, now)));
    List<Offer.Restraints> restraints =
        supplies.stream().map(Offer.Supply::restraints).filter(Objects::nonNull).toList();
    if (restraints.stream().anyMatch(each -> each.throttledMs() > 0)) {
      ready = 0;
    } else if (restraints.stream().anyMatch(each -> each.untenantedMs() > 0)) {
      ready =
          supplies.stream()
              .flatMap(supply -> supply.lanes().stream())
              .filter(lane -> lane.lane().hasTenants())
              .mapToLong(Offer.Ready::size)
              .sum();
    }
    if (restraints.stream()
        .anyMatch(each -> each.throttledMs() + each.untenantedMs() > 0 || each.tenantsHeld())) {
      // Jobs arrive, but no slot could start them.
      slots = Math.min(slots, ready + supplies.stream().mapToLong(Offer.Supply::inFlight).sum());
    }
    // Never fewer than the slots that run long jobs, or a scaler would stop their workers. Short
    // jobs do not count: a backlog fills every slot there is, so the figure could only rise.
    slots =
        Math.max(
            Math.max(slots, Math.min(1, ready)),
            supplies.stream().mapToLong(Offer.Supply::running).sum());
    while (!peaks.isEmpty() && peaks.getLast().slots <= slots) {
      peaks.removeLast();
    }
    peaks.add(new Sample(now, slots));
    peaks.removeIf(peak -> Math.abs(now - peak.at) > HOLD_MS);
    return peaks.getFirst().slots;
  }

  double jobMs() {
    return jobMs;
  }

  /** Whether the queue has been empty for so long that its figure can go. */
  boolean isForgotten(long now) {
    return Math.abs(now - activeAt) > 10 * HOLD_MS;
  }

  private double forBacklog(List<Offer.Supply> supplies, long now) {
    List<Due> dues = new ArrayList<>();
    for (Offer.Supply supply : supplies) {
      for (Offer.Ready lane : supply.lanes()) {
        int rank = -1;
        for (Offer.Mark mark : lane.marks()) {
          dues.add(new Due(mark.deadline(), mark.rank() - rank));
          rank = mark.rank();
        }
      }
    }
    dues.sort(Comparator.comparingLong(Due::deadline));
    double most = 0;
    long jobs = 0;
    for (Due due : dues) {
      jobs += due.jobs;
      most =
          Math.max(most, jobs * jobMs / Math.max(due.deadline - now - SCALE_UP_MS, MIN_HORIZON_MS));
    }
    return most;
  }

  private void roll(long now) {
    long current = now / WINDOW_MS;
    for (long closed = Math.max(window, current - WINDOWS); closed < current; closed++) {
      arrivals[(int) (closed % WINDOWS)] = closed == window ? arriving : 0;
    }
    if (current != window) {
      window = current;
      arriving = 0;
    }
  }
}
