package dev.sheaf.bench.internal.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.bench.internal.report.Samples;
import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Crew;
import dev.sheaf.bench.internal.rig.Loader;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Rig;
import dev.sheaf.bench.internal.rig.ServeProcess;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.JobSelection;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * How long an urgent job takes to start while another queue overloads a real {@code sheaf serve}.
 * The urgent jobs come 20 a second, all in one partition, for as long as the load lasts.
 */
public final class Isolation implements AutoCloseable {
  private static final PushWorkload URGENT = PushWorkload.single("urgent");
  private static final PushWorkload BULK = PushWorkload.single("bulk");
  private static final int URGENT_PARTITION = Rig.PARTITIONS - 1;
  private static final long GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final int WARM_UP_JOBS = 300_000;
  private static final int MOST_URGENT = 20_000;

  /** A rate that the service is sure to reach, for placing a time after the last enqueue. */
  private static final int LEAST_JOBS_A_SECOND = 20_000;

  private static final int FOLDS_A_SECOND = 600;
  private static final String FOLD =
      """
      {"type":"count","queue":"%s","payload":{"n":1,"rows":[%s]},\
      "batch":{"key":"k","max_bytes":900000,"when":"true","fold":"$existing | .n += 1"}}""";
  private static final String FULL_BATCH =
      """
      {"type":"push","queue":"bulk","payload":{"app":%d,"device_ids":[%s]},\
      "batch":{"limit":10,"path":".device_ids"}}""";

  private final ContenderRun run;
  private final KafkaClients kafka;
  private final ServeProcess serve;
  private final Crew crew;
  private final Producer<byte[], byte[]> producer;
  private final Tally tally = new Tally(MOST_URGENT);
  private final long[] sentAt = new long[MOST_URGENT];
  private int sent;

  private Isolation(ContenderRun run) throws IOException {
    this.run = run;
    kafka = run.rig().newNamespace();
    serve = new ServeProcess(run.rig(), kafka);
    crew = new Crew(kafka);
    producer = kafka.producer(Duration.ofSeconds(30));
  }

  /** Beside that many jobs that all come due in the same millisecond. */
  public static void timers(ContenderRun run, int fullJobs) throws IOException {
    int jobs = run.scaled(fullJobs);
    try (Isolation rig = new Isolation(run)) {
      rig.warmUp();
      long runAt = System.currentTimeMillis() + 20_000 + 1_000L * jobs / LEAST_JOBS_A_SECOND;
      String head = "{\"run_at\":" + runAt + ",";
      try (Loader loader = new Loader(rig.kafka)) {
        loader
            .load(0, jobs, item -> utf8(head + new String(BULK.text(item), UTF_8).substring(1)))
            .release();
      }
      rig.await("bulk", "scheduled", jobs);
      Waiting.pause(Duration.ofMillis(runAt - System.currentTimeMillis()));
      rig.measure(() -> rig.await("bulk", "ready", jobs));
    }
  }

  /**
   * Beside 600 folds a second into one batch of 400 KB. Also reports how many batches they made.
   */
  public static void folds(ContenderRun run) throws IOException {
    int folds = run.scaled(30 * FOLDS_A_SECOND);
    try (Isolation rig = new Isolation(run)) {
      rig.warmUp();
      rig.measure(() -> rig.fold("bulk", folds));
      run.figures().add(run.key() + "_batches", (double) rig.serve.jobs("bulk", "ready"));
    }
  }

  /** Beside a backlog of that many enqueues in the other partitions. */
  public static void backlog(ContenderRun run, int fullJobs) throws IOException {
    int jobs = run.scaled(fullJobs);
    try (Isolation rig = new Isolation(run)) {
      rig.warmUp();
      try (Loader loader = new Loader(rig.kafka)) {
        for (int item = 0; item < jobs; item++) {
          loader.add(item / 7 % URGENT_PARTITION, BULK.text(item));
        }
        loader.flush().release();
      }
      rig.measure(() -> rig.await("bulk", "ready", jobs));
    }
  }

  /** Beside a source that reads that many enqueues, into every partition: the urgent one too. */
  public static void backfill(ContenderRun run, int fullItems, boolean batched) throws IOException {
    int items = run.scaled(fullItems);
    PushWorkload bulk = batched ? PushWorkload.folding("bulk", 1_000, 100, rules -> rules) : BULK;
    try (Isolation rig = new Isolation(run)) {
      rig.serve.awaitReady();
      String topic = SourceLoad.start(run.rig(), rig.kafka, 1, ".").get(0);
      rig.warmUp(topic);
      try (Loader loader = new Loader(rig.kafka, topic)) {
        loader.load(0, items, bulk::text).release();
      }
      rig.measure(
          () ->
              Waiting.forCount(
                  "items", items, Duration.ofMillis(200), () -> rig.serve.items("bulk", "ready")));
    }
  }

  /**
   * Beside searches of that many batches for one item, one search after another. Also reports how
   * long each takes, a jq filter too, and the median latency with no search.
   */
  public static void search(ContenderRun run, int fullJobs) throws IOException {
    int jobs = run.scaled(fullJobs);
    try (Isolation rig = new Isolation(run)) {
      rig.serve.awaitReady();
      rig.crew.add(URGENT, rig.tally);
      try (Loader loader = new Loader(rig.kafka);
          SheafClient client = SheafClient.connect(rig.kafka.connection())) {
        loader.load(0, jobs, Isolation::fullBatch).release();
        rig.await("bulk", "ready", jobs);
        String item = "device-" + (jobs / 2 * 10 + 3);
        JobSelection contains = client.jobs().contains(item);
        JobSelection filter = client.jobs().filter("any(.device_ids[]; . == \"" + item + "\")");

        rig.beside(() -> rig.findOne("first", contains));
        rig.measure(() -> IntStream.range(0, 3).forEach(i -> rig.findOne("contains", contains)));
        Samples besideJq = rig.beside(() -> rig.findOne("filter", filter));
        Samples atRest = rig.beside(() -> Waiting.pause(Duration.ofSeconds(10)));
        Map.of("filter", besideJq, "at_rest", atRest)
            .forEach(
                (name, millis) -> {
                  run.figures().add("search_" + name + "_median_ms", millis.median());
                  run.figures().add("search_" + name + "_p99_ms", millis.percentile(99));
                });
      }
    }
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    crew.close();
    serve.close();
  }

  private void warmUp() {
    warmUp(kafka.topics().enqueue());
  }

  /** A new process would show its compiler, which needs one of the cores for half a minute. */
  private void warmUp(String topic) {
    serve.awaitReady();
    crew.add(URGENT, tally);
    beside(
        () -> {
          try (Loader loader = new Loader(kafka, topic)) {
            loader.load(0, WARM_UP_JOBS, PushWorkload.single("warm")::text).release();
          }
          fold("warm-folds", 5 * FOLDS_A_SECOND);
          await("warm", "ready", WARM_UP_JOBS);
        });
  }

  private void fold(String queue, int folds) {
    send(
        0,
        utf8(
            FOLD.formatted(
                queue, String.join(",", Collections.nCopies(25_000, "{\"id\":1,\"n\":22}")))));
    long start = System.nanoTime();
    for (int fold = 0; fold < folds; fold++) {
      Waiting.untilNanoTime(start + fold * 1_000_000_000L / FOLDS_A_SECOND);
      send(0, utf8(FOLD.formatted(queue, "")));
    }
    Waiting.forCount(
        "folds", folds + 1L, Duration.ofMillis(200), () -> serve.items(queue, "ready"));
  }

  private static byte[] fullBatch(int job) {
    return utf8(
        FULL_BATCH.formatted(
            job % 1_000,
            IntStream.range(job * 10, job * 10 + 10)
                .mapToObj(item -> "\"device-" + item + '"')
                .collect(Collectors.joining(","))));
  }

  private void findOne(String name, JobSelection selection) {
    long start = System.nanoTime();
    long matches = selection.count();
    if (matches != 1) {
      throw new IllegalStateException("the search found " + matches + " jobs, not one");
    }
    run.figures().add("search_" + name + "_s", (System.nanoTime() - start) / 1e9);
  }

  private void await(String queue, String status, int jobs) {
    Waiting.forCount(
        "jobs " + status, jobs, Duration.ofMillis(200), () -> serve.jobs(queue, status));
  }

  private void measure(Runnable load) {
    long start = System.nanoTime();
    Samples millis = beside(load);
    run.report(millis.percentile(99));
    run.figures().add(run.key() + "_median", millis.median());
    run.figures().add(run.key() + "_worst", millis.max());
    run.figures().add(run.key() + "_load_s", (System.nanoTime() - start) / 1e9);
  }

  /** Returns the urgent jobs' latencies, in milliseconds. */
  private Samples beside(Runnable load) {
    int first = sent;
    CompletableFuture<Void> over =
        CompletableFuture.runAsync(load, task -> Threads.start("load", task));
    long next = System.nanoTime();
    do {
      sentAt[sent] = next;
      send(URGENT_PARTITION, URGENT.text(sent++));
      next += GAP_NANOS;
      Waiting.untilNanoTime(next);
    } while (!over.isDone());
    over.join();
    tally.await(sent);
    return new Samples(
        IntStream.range(first, sent)
            .mapToObj(item -> (tally.seenAt(item) - sentAt[item]) / 1e6)
            .toList());
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send shows as a missing item.
  private void send(int partition, byte[] enqueue) {
    producer.send(new ProducerRecord<>(kafka.topics().enqueue(), partition, null, enqueue));
  }

  private static byte[] utf8(String text) {
    return text.getBytes(UTF_8);
  }
}
