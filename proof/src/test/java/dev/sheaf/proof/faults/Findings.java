package dev.sheaf.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.proof.check.Check;
import dev.sheaf.proof.check.History;
import dev.sheaf.proof.check.Ledger;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The figures of a cluster that has passed every check.
 *
 * @param foldedTwice items in the stored jobs, less the distinct ones
 * @param repeatedRuns runs of a job after its first with the same count of attempts
 * @param recoveries for a worker, until the last of the jobs that it had has started elsewhere
 */
record Findings(
    Ledger ledger,
    long lost,
    long foldedTwice,
    long jobs,
    long runs,
    long repeatedRuns,
    long repeatedItems,
    long stalls,
    Map<String, Integer> kills,
    List<ProcessFaults.Recovery> recoveries) {

  /** Stops the load, lets the cluster drain, and checks all that has happened to it so far. */
  static Findings of(ProcessCluster cluster, ProcessFaults faults) throws Exception {
    boolean drained = cluster.drain();
    List<JobView> jobs = cluster.evidence.storedJobs();
    assertThat(cluster.evidence.refusals()).as("refused enqueues").isEmpty();
    Ledger ledger = cluster.evidence.history.checkDrained(jobs);
    Check.DRAINS.require(drained, "the gauges never showed every item finished");
    assertThat(ledger.accepted()).as("items accepted").isEqualTo(cluster.load.items());

    Map<JobId, List<Journal.Run>> runs =
        cluster.runs().collect(Collectors.groupingBy(run -> run.job));
    Map<JobId, List<Evidence.Delivery>> deliveries = cluster.evidence.deliveries();
    checkHandlers(runs, deliveries, ledger);

    Orphans all = new Orphans(deliveries, runs);
    List<ProcessFaults.Recovery> recoveries = new ArrayList<>(faults.recoveries);
    Map<JobId, Integer> orphaned = new HashMap<>();
    for (ProcessFaults.Strike strike : faults.strikes) {
      Map<JobId, Duration> waits = all.of(strike);
      if (strike.fault() != ProcessFault.ALL_KILLED) {
        assertThat(waits).as("jobs of a worker that was struck while it ran one").isNotEmpty();
        recoveries.add(new ProcessFaults.Recovery(strike.fault(), Collections.max(waits.values())));
      }
      waits.keySet().forEach(job -> orphaned.merge(job, 1, Integer::sum));
    }
    // A job of rejected items copies its parent's count of stalls.
    List<JobView> stalled =
        jobs.stream().filter(job -> job.parent() == null && job.stalls() > 0).toList();
    for (JobView job : stalled) {
      Check.NO_FALSE_STALL.require(
          job.stalls() <= orphaned.getOrDefault(job.id(), 0),
          "job %s stalled with a worker that was not struck: %s",
          job.id(),
          job.times());
    }

    BitSet stored = new BitSet();
    jobs.forEach(
        job -> History.itemsOf(Json.read(job.payload())).forEach(id -> stored.set(id.intValue())));
    List<Journal.Run> repeats = runs.values().stream().flatMap(Findings::repeats).toList();
    return new Findings(
        ledger,
        ledger.accepted() - stored.cardinality(),
        jobs.stream().mapToLong(JobView::items).sum() - stored.cardinality(),
        jobs.size(),
        cluster.runs().count(),
        repeats.size(),
        repeats.stream().mapToLong(run -> run.items.length).sum(),
        stalled.stream().mapToLong(JobView::stalls).sum(),
        Map.copyOf(faults.kills),
        recoveries);
  }

  /** The history has what workers told Kafka. This holds it against what their handlers did. */
  private static void checkHandlers(
      Map<JobId, List<Journal.Run>> runs,
      Map<JobId, List<Evidence.Delivery>> deliveries,
      Ledger ledger) {
    BitSet done = new BitSet();
    runs.forEach(
        (job, all) -> {
          Check.ONE_LIVE_JOB.require(
              all.size() <= deliveries.getOrDefault(job, List.of()).size(),
              "job %s ran more often than it was delivered",
              job);
          all.stream()
              .filter(run -> run.end == Journal.End.DONE)
              .flatMapToLong(run -> LongStream.of(run.items))
              .forEach(item -> done.set((int) item));
        });
    LongStream unfinished =
        LongStream.rangeClosed(1, ledger.accepted())
            .filter(item -> !done.get((int) item) && !Load.isPoison(item));
    assertThat(unfinished.limit(10)).as("items that no handler finished").isEmpty();
  }

  private static Stream<Journal.Run> repeats(List<Journal.Run> runsOfAJob) {
    Set<Integer> attempts = new HashSet<>();
    return runsOfAJob.stream().filter(run -> !attempts.add(run.attempts)).toList().stream();
  }
}
