package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.report.Samples;
import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Export;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import java.io.IOException;
import java.text.ParseException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Megabytes a second from a client's objects to a handler's, and how long small jobs take to start
 * meanwhile. The small jobs, ten a second, share the client and the worker with the large ones.
 */
public final class LargeTransfer {
  public static final int BYTES = 20_000_000;

  private static final int PAYLOADS = 60;
  private static final int WARM_UP = 2;

  /** How many payloads the sender may be ahead of the receiver. */
  private static final int LEAD = 6;

  private static final Duration SMALL_GAP = Duration.ofMillis(100);
  private static final JobKind<Integer> SMALL = JobKind.of("small", Integer.class);

  private LargeTransfer() {}

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the client throws if any has failed.
  public static void measure(ContenderRun run, Export.Shape shape) throws Exception {
    KafkaClients kafka = run.rig().newNamespace();
    Export export = Export.of(shape, BYTES);
    Tally tally = new Tally();
    Map<Integer, Long> startedAt = new ConcurrentHashMap<>();
    try (LocalSheaf sheaf = new LocalSheaf(run.rig(), kafka);
        SheafClient client = SheafClient.connect(kafka.connection())) {
      sheaf
          .crew()
          .add(
              worker ->
                  worker
                      .concurrency(4)
                      .handle(SMALL, work -> startedAt.put(work.payload(), System.nanoTime()))
                      .handle(Export.KIND, work -> tally.see(check(work.payload(), export))));
      sheaf.awaitReady();
      client.enqueue(SMALL.job(-1));
      Waiting.until("the first job runs", () -> startedAt.remove(-1) != null);

      AtomicBoolean over = new AtomicBoolean();
      CompletableFuture<List<Long>> small =
          CompletableFuture.supplyAsync(
              () -> sendSmall(client, over), task -> Threads.start("small", task));
      try {
        reportRate(run, tally, number -> client.enqueue(Export.KIND.job(export.numbered(number))));
      } finally {
        over.set(true);
      }
      List<Long> dueAt = small.join();
      Waiting.until("the small jobs start", () -> startedAt.size() == dueAt.size());
      Samples millis =
          new Samples(
              IntStream.range(0, dueAt.size())
                  .mapToObj(n -> (startedAt.getOrDefault(n, 0L) - dueAt.get(n)) / 1e6)
                  .toList());
      run.figures().add(run.key() + "_small_p50_ms", millis.median());
      run.figures().add(run.key() + "_small_p99_ms", millis.percentile(99));
    }
  }

  /** Times {@code send}, up to the last payload's arrival in {@code tally}. */
  public static void reportRate(ContenderRun run, Tally tally, IntConsumer send)
      throws IOException, ParseException {
    IntStream.range(0, WARM_UP).forEach(send);
    tally.await(WARM_UP);
    int end = WARM_UP + run.scaled(PAYLOADS);
    run.reportRate(
        (end - WARM_UP) * (BYTES / 1_000_000),
        () -> {
          for (int number = WARM_UP; number < end; number++) {
            Waiting.forCount("payloads arrived", number - LEAD, Duration.ofMillis(2), tally::count);
            send.accept(number);
          }
          tally.await(end);
        });
  }

  /** Returns its number. */
  public static int check(Export arrived, Export sent) {
    if (arrived.text().length() != sent.text().length()
        || arrived.rows().size() != sent.rows().size()) {
      throw new IllegalStateException("payload " + arrived.number() + " is not whole");
    }
    return arrived.number();
  }

  /** Returns when each was due, so that a client that blocks is charged for that too. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing the client throws if any has failed.
  private static List<Long> sendSmall(SheafClient client, AtomicBoolean over) {
    List<Long> dueAt = new ArrayList<>();
    for (long due = System.nanoTime(); !over.get(); due += SMALL_GAP.toNanos()) {
      Waiting.untilNanoTime(due);
      client.enqueue(SMALL.job(dueAt.size()));
      dueAt.add(due);
    }
    return dueAt;
  }
}
