package dev.sheaf.bench.internal.flow;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.ServeProcess;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;

/**
 * Jobs a second out of a backlog of one tenant, and then out of one of 100,000, in the same real
 * {@code sheaf serve}. Also reports how many tenants still waited at the end.
 */
public final class ManyTenants {
  private static final int TENANTS = 100_000;
  private static final int PASSES = 3;

  private ManyTenants() {}

  public static void measure(ContenderRun run) throws IOException {
    KafkaClients kafka = run.rig().newNamespace();
    try (ServeProcess serve = new ServeProcess(run.rig(), kafka)) {
      serve.awaitReady();
      // The first backlog also warms up the new process.
      drain(run, kafka, serve, "tenants_1", 1, 280_000);
      drain(run, kafka, serve, "tenants_100k", TENANTS, 60_000);
      serve.peakMegabytes().ifPresent(peak -> run.figures().add("tenants_100k_peak_mb", peak));
    }
  }

  private static void drain(
      ContenderRun run,
      KafkaClients kafka,
      ServeProcess serve,
      String key,
      int tenants,
      int warmUpJobs) {
    int pass = run.scaled(40_000);
    int warmUp = run.scaled(warmUpJobs);
    try (MeasuredQueue queue = new MeasuredQueue(kafka, key)) {
      queue.load(warmUp + PASSES * pass + TENANTS * 6 / 5, item -> "t" + item % tenants, "1h");
      Waiting.forCount(
          "jobs ready", queue.items(), Duration.ofMillis(250), () -> serve.jobs(key, "ready"));
      queue.addWorkers(1, 4, () -> {});
      queue.starts.awaitMore(warmUp);
      for (int i = 0; i < PASSES; i++) {
        int before = queue.starts.count();
        long start = System.nanoTime();
        queue.starts.awaitMore(pass);
        run.figures().add(key, (queue.starts.count() - before) * 1e9 / (System.nanoTime() - start));
      }
      if (tenants > 1) {
        BitSet left = new BitSet();
        left.set(0, queue.items());
        queue.starts.items(0).forEach(left::clear);
        long waiting = left.stream().map(item -> item % tenants).distinct().count();
        run.figures().add(key + "_waiting", (double) waiting);
      }
    }
  }
}
