package dev.sheaf.bench.internal.flow;

import com.sun.management.OperatingSystemMXBean;
import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.ServeProcess;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;

/**
 * How closely three workers follow a queue's rate, with two real instances. One backlog meets each
 * rate in turn, and then the dispatcher's instance is killed. Each gives the share of the rate that
 * was used, and the worst excess of any span over the promised bound.
 */
public final class Rates {
  private static final String QUEUE = "limited";
  private static final int HIGHEST = 5_000;
  private static final int AT_KILL = 100;

  /** For the compilers of three JVMs. The bound is checked meanwhile too. */
  private static final int WARM_UP_MS = 20_000;

  private static final int SETTLE_MS = 1_000;
  private static final int WINDOW_MS = 8_000;

  private final ContenderRun run;
  private final KafkaClients kafka;
  private final Starts starts;
  private double worstExcess = Double.NEGATIVE_INFINITY;

  private Rates(ContenderRun run, KafkaClients kafka, Starts starts) {
    this.run = run;
    this.kafka = kafka;
    this.starts = starts;
  }

  /** Throws if the bound was passed. */
  public static void measure(ContenderRun run) throws IOException {
    KafkaClients kafka = run.rig().newNamespace();
    try (ServeProcess one = new ServeProcess(run.rig(), kafka);
        ServeProcess other = new ServeProcess(run.rig(), kafka);
        MeasuredQueue queue = new MeasuredQueue(kafka, QUEUE)) {
      List<ServeProcess> instances = List.of(one, other);
      instances.forEach(ServeProcess::awaitReady);
      Waiting.until(
          "both instances have shards",
          () -> instances.stream().allMatch(each -> each.gauge("sheaf_shards_active") > 0));
      Rates rates = new Rates(run, kafka, queue.starts);
      rates.limit(HIGHEST);
      queue.load(HIGHEST * (run.scaled(WARM_UP_MS + WINDOW_MS) / 1_000 + 5));
      Waiting.forCount(
          "jobs held", queue.items(), Duration.ofMillis(250), () -> one.jobs() + other.jobs());
      queue.addWorkers(3, 16, () -> {});
      queue.starts.awaitMore(1);
      Waiting.pause(Duration.ofMillis(run.scaled(WARM_UP_MS)));
      rates.report("rate_" + HIGHEST, HIGHEST, 0, run.scaled(WINDOW_MS));
      for (int perSecond : List.of(100, 5)) {
        rates.report("rate_" + perSecond, perSecond, rates.limit(perSecond), run.scaled(WINDOW_MS));
      }
      rates.kill(instances);
      if (rates.worstExcess > 0) {
        throw new IllegalStateException("the starts passed the bound: " + run.figures());
      }
    }
  }

  /** Returns the place of the next start, once the jobs leased under an earlier rate are gone. */
  private int limit(int perSecond) {
    MeasuredQueue.limit(kafka, QUEUE, "rate: {jobs: " + perSecond + ", per: 1s}");
    Waiting.pause(Duration.ofMillis(SETTLE_MS));
    return starts.count();
  }

  private void kill(List<ServeProcess> instances) {
    int from = limit(AT_KILL);
    starts.awaitMore(AT_KILL);
    instances.stream()
        .filter(each -> each.gauge("sheaf_dispatcher_active") == 1)
        .findAny()
        .orElseThrow(() -> new IllegalStateException("no instance runs the dispatcher"))
        .kill();
    starts.awaitMore(2 * AT_KILL);
    report("rate_killed", AT_KILL, from, run.scaled(WINDOW_MS / 2));
    run.figures().add("rate_killed_gap_s", starts.longestGapSeconds(from));
  }

  private void report(String key, int perSecond, int from, int windowMs) {
    OperatingSystemMXBean machine =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    // Each reading covers the time since the last.
    machine.getCpuLoad();
    double used = starts.perSecond(Duration.ofMillis(windowMs)) / perSecond;
    run.figures().add(key + "_machine_cpu_pct", 100 * machine.getCpuLoad());
    double excess = starts.excess(from, perSecond);
    run.figures().add(key + "_used_pct", 100 * used);
    run.figures().add(key + "_excess", excess);
    worstExcess = Math.max(worstExcess, excess);
  }
}
