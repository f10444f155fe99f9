package dev.sheaf.proof.sim;

import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.History;
import dev.sheaf.proof.check.Ledger;
import dev.sheaf.proof.check.StoredShard;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** One seed: a cluster, a workload and faults; then the faults stop, and all must drain. */
final class Simulation {
  private static final long FAULTY_MS = 30_000;
  private static final long DRAIN_LIMIT_MS = 1_200_000;
  private static final long POLL_MS = 2_000;

  /** What a run that passed comes to. */
  record Summary(
      Ledger ledger,
      long digest,
      long simulatedMs,
      int discardedCopies,
      int replays,
      int patched) {}

  private final Timeline time;
  private final Set<Fault> faults = EnumSet.noneOf(Fault.class);
  private final SimulatedCluster.Shape shape;
  private final SimulatedCluster cluster;
  private final boolean hasSchedules;

  Simulation(long seed, Bug bug) {
    time = new Timeline(seed);
    hasSchedules = seed % 4 == 0;
    double share = time.pick(List.of(0.1, 0.25, 0.5));
    Stream.of(Fault.values()).filter(fault -> time.chance(share)).forEach(faults::add);
    if (faults.contains(Fault.COMPACTION)) {
      // Alone it could change nothing.
      faults.add(Fault.STALE_STATE);
    }
    shape =
        new SimulatedCluster.Shape(
            time.between(1, 3),
            time.between(1, 3),
            time.pick(List.of(4, 12, 100)),
            time.pick(List.of(0, 6_000, 40_000, 1 << 20)));
    cluster = new SimulatedCluster(time, shape, bug);
    cluster.configuration = RandomLimits.pick(time);
  }

  /** Throws a {@link Violation}, or whatever the code under test throws. */
  Summary run() {
    long clockJumpMs =
        faults.contains(Fault.CLOCK_JUMP) ? time.pick(List.of(2_000, 20_000, 90_000)) : 0;
    History history = new History(2 * clockJumpMs);
    HistoryRecorder recorder = new HistoryRecorder(cluster, history, faults);
    Workload workload = new Workload(cluster, history, faults);
    Operator operator = new Operator(cluster, history, workload.known);
    FlowChecks flow = new FlowChecks(cluster, clockJumpMs == 0);
    long end = time.now() + FAULTY_MS;
    Fleet fleet =
        new Fleet(
            cluster, time.between(1, 3), new MoodyHandler(time, faults, end, flow::handlerStarted));
    time.repeat(time.pick(List.of(400, 800)), end, workload::produce);
    time.repeat(time.pick(List.of(1_000, 5_000)), end, operator::act);
    Timetable timetable = hasSchedules ? new Timetable(cluster, history, faults) : null;
    if (timetable != null) {
      time.repeat(1_500, end, timetable::put);
    }
    new Faults(cluster, fleet, clockJumpMs).schedule(faults, end);
    time.runFor(FAULTY_MS);
    if (timetable != null) {
      runUntil(timetable::isOver, operator);
      timetable.check();
    }

    runUntil(cluster::hasFoldedAll, operator);
    history.check(listing());
    runUntil(
        () -> cluster.hasFoldedAll() && cluster.stored().stream().allMatch(StoredShard::isDrained),
        operator);
    Ledger ledger = history.checkDrained(listing());
    Check.DRAINS.require(
        cluster.hasFoldedAll() && cluster.stored().stream().allMatch(StoredShard::isDrained),
        "an enqueue is unread or set aside, or a deleted job still holds its lease");
    runUntil(() -> !hasExpiredJobs(), operator);
    Check.DRAINS.require(!hasExpiredJobs(), "a job outlives its retention");
    workload.large.check(listing());
    long drainedAt = time.now();
    BooleanSupplier purged =
        () -> cluster.stored().stream().noneMatch(shard -> shard.hasUnpurged(drainedAt));
    runUntil(purged, operator);
    Check.DRAINS.require(purged.getAsBoolean(), "a key outlives its window, or a tenant its jobs");
    return new Summary(
        ledger,
        recorder.digest,
        time.now() - Timeline.START,
        cluster.discardedCopies,
        operator.replays,
        operator.patcher.patched);
  }

  @Override
  public String toString() {
    return shape + ", " + faults + ", at " + (time.now() - Timeline.START) + " ms";
  }

  private boolean hasExpiredJobs() {
    return listing().stream()
        .map(job -> job.times().purgeAt())
        .anyMatch(at -> at != 0 && at < time.now());
  }

  private void runUntil(BooleanSupplier done, Operator operator) {
    while (!done.getAsBoolean() && time.now() < Timeline.START + DRAIN_LIMIT_MS) {
      operator.resumeAll();
      if (faults.contains(Fault.THROWING_STAGES) || faults.contains(Fault.NEWER_MESSAGES)) {
        operator.replayAll();
      }
      time.runFor(POLL_MS);
    }
  }

  private List<JobView> listing() {
    return cluster.stored().stream().flatMap(shard -> shard.check().listing().stream()).toList();
  }
}
