package dev.sheaf.bench.internal.flow;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/** How many handlers of 200 ms run, on average, under a {@code concurrency} of 10 and 24 slots. */
public final class Concurrency {
  private static final String QUEUE = "narrow";
  private static final int LIMIT = 10;
  private static final Duration JOB = Duration.ofMillis(200);

  private Concurrency() {}

  /** Throws if more than the limit ever ran. */
  public static void measure(ContenderRun run) throws IOException {
    KafkaClients kafka = run.rig().newNamespace();
    Duration window = Duration.ofMillis(run.scaled(6_000));
    AtomicInteger running = new AtomicInteger();
    AtomicInteger most = new AtomicInteger();
    try (LocalSheaf sheaf = new LocalSheaf(run.rig(), kafka);
        MeasuredQueue queue = new MeasuredQueue(kafka, QUEUE)) {
      sheaf.awaitReady();
      MeasuredQueue.limit(kafka, QUEUE, "concurrency: " + LIMIT);
      queue.load(LIMIT * (int) window.plusSeconds(10).dividedBy(JOB));
      queue.addWorkers(
          3,
          8,
          () -> {
            most.accumulateAndGet(running.incrementAndGet(), Math::max);
            Waiting.pause(JOB);
            running.decrementAndGet();
          });
      queue.starts.awaitMore(10 * LIMIT);
      run.report(queue.starts.perSecond(window) * JOB.toMillis() / 1_000);
    }
    if (most.get() > LIMIT) {
      throw new IllegalStateException(most + " handlers ran at once");
    }
  }
}
