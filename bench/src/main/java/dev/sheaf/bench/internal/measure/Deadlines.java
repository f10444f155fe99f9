package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The percentage of jobs that start after their deadline. Jobs arrive at random: for a quarter of
 * the run at 1.8 times the workers' capacity and then at 0.6 times, which is 0.9 on average.
 */
public final class Deadlines {
  private static final List<Duration> LATENCIES =
      List.of(Duration.ofSeconds(1), Duration.ofSeconds(10), Duration.ofMinutes(10));
  private static final Duration JOB = Duration.ofMillis(100);
  private static final int WORKERS = 2;
  private static final int SLOTS = 16;
  private static final double CAPACITY = WORKERS * SLOTS * 1_000.0 / JOB.toMillis();

  /** At full size, the burst leaves a backlog of more than the middle latency. */
  private static final int SECONDS = 60;

  private Deadlines() {}

  /**
   * With {@code oneLatency}, the service is told the longest for all, and works first in, first
   * out.
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing the client throws if any has failed.
  public static void measure(ContenderRun run, boolean oneLatency) throws Exception {
    double[] arrivals = arrivals(run.scaled(SECONDS));
    long[] sentAt = new long[arrivals.length];
    PushWorkload workload = PushWorkload.single("push");
    Tally started = new Tally(arrivals.length);
    KafkaClients kafka = run.rig().newNamespace();
    try (LocalSheaf sheaf = new LocalSheaf(run.rig(), kafka);
        SheafClient client = SheafClient.connect(kafka.connection())) {
      for (int i = 0; i < WORKERS; i++) {
        sheaf
            .crew()
            .add(
                workload,
                SLOTS,
                devices -> {
                  started.seeAll(devices);
                  Waiting.pause(JOB);
                });
      }
      sheaf.awaitReady();
      run.profiled(
          () -> {
            long start = System.nanoTime();
            for (int item = 0; item < arrivals.length; item++) {
              Waiting.untilNanoTime(start + (long) (arrivals[item] * 1e9));
              sentAt[item] = System.nanoTime();
              client.enqueue(
                  workload
                      .enqueue(item)
                      .maxLatency(oneLatency ? Collections.max(LATENCIES) : latency(item)));
            }
            started.await(arrivals.length);
          });
    }
    long late =
        IntStream.range(0, arrivals.length)
            .filter(item -> started.seenAt(item) - sentAt[item] > latency(item).toNanos())
            .count();
    run.report(100.0 * late / arrivals.length);
  }

  private static Duration latency(int item) {
    return LATENCIES.get(item % LATENCIES.size());
  }

  /** In seconds from the start, and the same in every run. */
  private static double[] arrivals(int seconds) {
    SplittableRandom random = new SplittableRandom(1);
    return java.util.stream.DoubleStream.iterate(
            0,
            at -> at < seconds,
            at -> at + random.nextExponential() / CAPACITY / (at < seconds / 4.0 ? 1.8 : 0.6))
        .toArray();
  }
}
