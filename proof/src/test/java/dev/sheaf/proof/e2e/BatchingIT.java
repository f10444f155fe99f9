package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.BatchState;
import dev.sheaf.client.Batching;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.InvalidEnqueueException;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.Key;
import dev.sheaf.client.Receipt;
import dev.sheaf.client.SheafClient;
import dev.sheaf.worker.Worker;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Enqueue, fold, lease and work, on a real broker. Each test has a queue of its own. */
class BatchingIT {
  record Push(String platform, List<String> deviceIds) {}

  private static Sheaf sheaf;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start();
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  private static BatchKind<Push, String> pushes(String queue) {
    return JobKind.of("push", Push.class).queue(queue).batch(".deviceIds", String.class).limit(100);
  }

  private static Enqueue push(BatchKind<Push, String> kind, String id) {
    return kind.job(new Push("apple", List.of(id)));
  }

  @Test
  void batchFillsUntilAWorkerHasItAndTheNextFillsMeanwhile() throws Exception {
    BatchKind<Push, String> kind = pushes("fill");
    Receipt first = sheaf.submit(push(kind, "a"));
    Receipt second = sheaf.submit(push(kind, "b"));
    assertThat(second.id()).isEqualTo(first.id());
    assertThat(List.of(first.folded(), second.folded())).containsExactly(false, true);

    Job job = sheaf.client().job(first.id()).orElseThrow();
    assertThat(kind.payloadOf(job)).isEqualTo(new Push("apple", List.of("a", "b")));
    BatchState batch = job.batch().orElseThrow();
    assertThat(batch.when())
        .isEqualTo("(($existing | .deviceIds) + ($new | .deviceIds)) | length <= 100");
    assertThat(batch.fold()).isEqualTo("$existing | .deviceIds += ($new | .deviceIds)");
    assertThat(batch.sealed()).isFalse();

    BlockingQueue<List<String>> batches = new LinkedBlockingQueue<>();
    CountDownLatch release = new CountDownLatch(1);
    try (Worker worker =
        sheaf.worker(
            w ->
                w.handle(
                    kind,
                    b -> {
                      batches.add(b.values());
                      release.await();
                    }))) {
      assertThat(batches.poll(90, TimeUnit.SECONDS)).containsExactly("a", "b");
      List<Receipt> later =
          Stream.of("c", "d", "e").map(id -> sheaf.submit(push(kind, id))).toList();
      assertThat(later)
          .extracting(Receipt::id)
          .containsOnly(later.get(0).id())
          .doesNotContain(first.id());
      assertThat(later).extracting(Receipt::folded).containsExactly(false, true, true);
      assertThat(sheaf.client().job(first.id()).orElseThrow().status())
          .isEqualTo(JobStatus.IN_FLIGHT);
      release.countDown();
      assertThat(batches.poll(90, TimeUnit.SECONDS)).containsExactly("c", "d", "e");
      Sheaf.eventually().until(() -> sheaf.client().job(later.get(0).id()).isEmpty());
    }
  }

  @Test
  void racingProducersAndWorkersPutEveryItemInExactlyOneBatch() {
    BatchKind<Push, String> kind = pushes("race");
    Queue<List<String>> batches = new ConcurrentLinkedQueue<>();
    // Ten workers are more than the pool's first eight partitions, and each must get work.
    Set<Integer> working = ConcurrentHashMap.newKeySet();
    List<Worker> workers =
        IntStream.range(0, 10)
            .mapToObj(
                n ->
                    sheaf.worker(
                        w ->
                            w.pool("race")
                                .handle(
                                    kind,
                                    b -> {
                                      batches.add(b.values());
                                      working.add(n);
                                    })))
            .toList();
    Queue<String> sent = new ConcurrentLinkedQueue<>();
    long giveUp = System.nanoTime() + Sheaf.PATIENCE.toNanos();
    List<CompletableFuture<Void>> producers = new ArrayList<>();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    for (int p = 0; p < 4; p++) {
      String producer = "p" + p;
      producers.add(
          CompletableFuture.runAsync(
              () -> {
                try (SheafClient client = SheafClient.connect(sheaf.connection())) {
                  for (int i = 0;
                      (i < 5_000 || working.size() < 10) && System.nanoTime() < giveUp;
                      i++) {
                    String id = "k" + i % 10 + "-" + producer + "-" + i;
                    sent.add(id);
                    Enqueue enqueue = kind.job(new Push("k" + i % 10, List.of(id)));
                    if (i % 250 == 0) {
                      client.submit(enqueue).join();
                    } else {
                      client.enqueue(enqueue);
                    }
                  }
                }
              },
              threads));
    }
    producers.forEach(CompletableFuture::join);
    threads.shutdown();

    Sheaf.eventually()
        .until(
            () ->
                batches.stream().mapToInt(List::size).sum() >= sent.size()
                    && sheaf.metric("sheaf.jobs", "queue", "race") == 0);
    workers.parallelStream().forEach(Worker::close);
    assertThat(batches.stream().flatMap(List::stream).sorted().toList())
        .isEqualTo(sent.stream().sorted().toList());
    assertThat(batches)
        .allSatisfy(
            batch ->
                assertThat(batch)
                    .hasSizeBetween(1, 100)
                    .allMatch(id -> id.startsWith(batch.get(0).substring(0, 3))));
    assertThat(working).hasSize(10);
  }

  @Test
  void refusalsGoToTheRejectedTopicAndTheRecordsBehindThemGoOn() {
    String good =
        "{\"type\":\"t\",\"queue\":\"refuse\",\"payload\":{\"device_ids\":[%s]},\"batch\":{\"limit\":9,\"path\":\".device_ids\",\"dedup\":true}}";
    String misspelt = good.formatted(1).replace("\".device_ids", "\".devise_ids");
    sheaf.produce("not json");
    sheaf.produce(
        "["
            + good.formatted("1541815603606036481")
            + ","
            + misspelt
            + ","
            + good.formatted("1541815603606036480")
            + "]");
    sheaf.produce(good.formatted("1541815603606036480"));

    List<JsonNode> rejected = sheaf.read(sheaf.topics().rejected(), 2);
    Sheaf.eventually().until(() -> sheaf.metric("sheaf.enqueues", "queue", "refuse") == 3);
    assertThat(rejected.get(0).get("enqueue").asText()).isEqualTo("not json");
    JsonNode refusal = rejected.get(1);
    assertThat(refusal.get("error").asText())
        .isEqualTo(
            "batch.path \".devise_ids\" matches nothing in the payload; it has a list at \".device_ids\"");
    assertThat(refusal.get("field").asText()).isEqualTo("batch.path");
    assertThat(refusal.get("enqueue").asText()).isEqualTo(misspelt);
    assertThat(refusal.get("offset").asLong())
        .isEqualTo(rejected.get(0).get("offset").asLong() + 1);

    String id = sheaf.submit(Enqueue.fromJson(good.formatted(""))).id();
    assertThat(sheaf.client().job(id).orElseThrow().payload())
        .hasToString("{\"device_ids\":[1541815603606036480,1541815603606036481]}");

    Enqueue unknown =
        Enqueue.of("t", 1).batch(Batching.custom(Key.of("k"), "true", "nosuch($new)"));
    assertThatThrownBy(() -> sheaf.submit(unknown))
        .cause()
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessageContainingAll("batch.fold", "nosuch");
  }

  @Test
  void listTooLongForOneRecordArrivesWholeAndInOrder() {
    BatchKind<Push, String> kind =
        JobKind.of("long", Push.class)
            .queue("long")
            .batch(".deviceIds", String.class)
            .limit(10_000)
            .maxBytes(900_000);
    List<String> ids = IntStream.range(0, 25_000).mapToObj(i -> "%0100d".formatted(i)).toList();
    sheaf.submit(kind.job(new Push("apple", ids)).orderKey("one"));
    List<String> seen = new CopyOnWriteArrayList<>();
    try (Worker worker = sheaf.worker(w -> w.handle(kind, batch -> seen.addAll(batch.values())))) {
      Sheaf.eventually().until(() -> seen.size() >= ids.size());
    }
    assertThat(seen).isEqualTo(ids);
  }
}
