package dev.sheaf.bench.internal.measure;

import static java.util.Objects.requireNonNull;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Feeder;
import dev.sheaf.bench.internal.rig.Loader;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The percentage of their time that slots spend in a handler while jobs wait. Three workers run
 * side by side, each on a queue of its own, with jobs of 5 ms, 100 ms and 10 s.
 */
public final class BusyWorkers {
  /** What the workers are up against. */
  public enum Load {
    /** Unbatched jobs, spread over the shards. */
    SPREAD,
    /** Each queue's jobs are batches of one key, and so in one shard. */
    HOT_KEY,
    /** Unbatched jobs, while enqueues for another queue come as fast as the service takes them. */
    FLOOD
  }

  private static final int SLOTS = 8;
  private static final Duration LEAD_IN = Duration.ofSeconds(2);
  private static final int FLOOD_LEAD = 400_000;

  private static final class Line {
    final String queue;
    final Duration job;
    final PushWorkload workload;
    final Tally tally = new Tally();
    final int items;

    Line(String queue, Duration job, Load load, Duration window) {
      this.queue = queue;
      this.job = job;
      workload =
          load == Load.HOT_KEY
              ? PushWorkload.folding(queue, 1, 2, rules -> rules)
              : PushWorkload.single(queue);
      items =
          (int) (window.plus(LEAD_IN).plusSeconds(2).dividedBy(job) + 2) * SLOTS * workload.limit();
    }
  }

  private final Map<Line, AtomicLong> busyNanos = new LinkedHashMap<>();
  private final Duration window;
  private volatile long from;

  private BusyWorkers(ContenderRun run, Load load) {
    window = Duration.ofMillis(run.scaled(40_000));
    from = System.nanoTime() - window.toNanos();
    busyNanos.put(new Line("5ms", Duration.ofMillis(5), load, window), new AtomicLong());
    busyNanos.put(new Line("100ms", Duration.ofMillis(100), load, window), new AtomicLong());
    busyNanos.put(new Line("10s", Duration.ofSeconds(10), load, window), new AtomicLong());
  }

  public static void measure(ContenderRun run, Load load) throws Exception {
    BusyWorkers workers = new BusyWorkers(run, load);
    KafkaClients kafka = run.rig().newNamespace();
    try (LocalSheaf sheaf = new LocalSheaf(run.rig(), kafka);
        Loader loader = new Loader(kafka)) {
      sheaf.awaitReady();
      for (Line line : workers.busyNanos.keySet()) {
        sheaf.crew().add(line.workload, SLOTS, devices -> workers.work(line, devices));
        loader.load(0, line.workload.limit(), line.workload::text);
      }
      // A first job each, which takes no time, shows that every worker has its mailbox.
      loader.release();
      workers.busyNanos.keySet().forEach(line -> line.tally.await(line.workload.limit()));
      workers
          .busyNanos
          .keySet()
          .forEach(line -> loader.load(line.workload.limit(), line.items, line.workload::text));
      workers.from = System.nanoTime() + LEAD_IN.toNanos();
      loader.release();
      run.profiled(
          load == Load.FLOOD
              ? () -> workers.flood(run, sheaf, kafka)
              : () -> Waiting.untilNanoTime(workers.end()));
      workers.busyNanos.keySet().forEach(line -> line.tally.await(line.items));
    }
    workers.busyNanos.forEach(
        (line, nanos) ->
            run.figures()
                .add(
                    run.key() + "_" + line.queue + "_pct",
                    100.0 * nanos.get() / SLOTS / workers.window.toNanos()));
  }

  private long end() {
    return from + window.toNanos();
  }

  /** Once the window is over, jobs take no time, so that the rest can be checked off. */
  private void work(Line line, List<String> devices) {
    long start = System.nanoTime();
    Waiting.untilNanoTime(Math.min(start + line.job.toNanos(), end()));
    long inWindow = Math.min(System.nanoTime(), end()) - Math.max(start, from);
    requireNonNull(busyNanos.get(line)).addAndGet(Math.max(0, inWindow));
    line.tally.seeAll(devices);
  }

  private void flood(ContenderRun run, LocalSheaf sheaf, KafkaClients kafka) {
    PushWorkload workload =
        PushWorkload.folding("flood", 1_000, 100, rules -> rules.maxDelay(Duration.ofSeconds(1)));
    Tally tally = new Tally();
    sheaf.crew().add(workload, tally);
    Feeder feeder = new Feeder(kafka, workload, 0, FLOOD_LEAD, () -> sheaf.takenIn("flood"));
    try (feeder) {
      Waiting.untilNanoTime(from);
      long before = sheaf.takenIn("flood");
      long leastLag = Long.MAX_VALUE;
      do {
        Waiting.pause(Duration.ofMillis(100));
        leastLag = Math.min(leastLag, feeder.sent() - sheaf.takenIn("flood"));
      } while (System.nanoTime() - end() < 0);
      run.figures()
          .add(
              "busy_flood_intake",
              (sheaf.takenIn("flood") - before) * 1e9 / (System.nanoTime() - from));
      if (leastLag <= 0) {
        throw new IllegalStateException("the service caught up, so intake was not saturated");
      }
      run.figures().add("busy_flood_least_lag", (double) leastLag);
    }
    tally.await(feeder.sent());
  }
}
