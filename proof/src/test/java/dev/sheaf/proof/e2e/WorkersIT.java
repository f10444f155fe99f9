package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.worker.Worker;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Workers as a consumer group, on a real broker. Each test has a queue of its own. */
class WorkersIT {
  private static Sheaf sheaf;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start();
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @Test
  void oneHotKeyGivesFourWorkersAFairShare() {
    BatchKind<int[], Integer> kind =
        JobKind.of("hot", int[].class).queue("hot").batch(".", Integer.class).limit(10);
    Map<Integer, Integer> batches = new ConcurrentHashMap<>();
    List<Worker> workers =
        IntStream.range(0, 4)
            .mapToObj(
                n ->
                    sheaf.worker(
                        w ->
                            w.pool("hot")
                                .handle(
                                    kind,
                                    batch -> {
                                      Thread.sleep(40);
                                      batches.merge(n, 1, Integer::sum);
                                    })))
            .toList();
    Sheaf.eventually()
        .until(() -> sheaf.submit(kind.job(new int[] {0})) != null && batches.size() == 4);
    assertThat(sheaf.metric("sheaf.workers", "pool", "hot")).isPositive();
    batches.clear();

    sheaf.submit(kind.job(IntStream.range(0, 2_000).toArray()));
    Sheaf.eventually()
        .until(() -> batches.values().stream().mapToInt(Integer::intValue).sum() >= 200);
    workers.parallelStream().forEach(Worker::close);
    assertThat(batches.values())
        .hasSize(4)
        .allSatisfy(share -> assertThat(share).isBetween(30, 70));
  }

  @Test
  void longJobRunsOnceWhileWorkersComeAndGoAndOtherJobsFlow() {
    JobKind<String> kind = JobKind.of("mixed", String.class).queue("mixed");
    Queue<String> longRuns = new ConcurrentLinkedQueue<>();
    Set<String> ranShort = ConcurrentHashMap.newKeySet();
    CountDownLatch finish = new CountDownLatch(1);
    Function<String, Worker> join =
        name ->
            sheaf.worker(
                w ->
                    w.pool("mixed")
                        .handle(
                            kind,
                            work -> {
                              if (work.payload().equals("long")) {
                                longRuns.add(name);
                                finish.await();
                              } else {
                                ranShort.add(name);
                              }
                            }));
    Consumer<String> flowsTo =
        name ->
            Sheaf.eventually()
                .until(() -> sheaf.submit(kind.job("short")) != null && ranShort.remove(name));

    Worker busy = join.apply("busy");
    String id = sheaf.submit(kind.job("long")).id();
    Sheaf.eventually().until(() -> !longRuns.isEmpty());
    Instant termOver = Instant.now().plusMillis(LeaseTerms.TERM_MS + 3_000);
    Worker leaver = join.apply("leaver");
    flowsTo.accept("leaver");
    Worker joiner = join.apply("joiner");
    flowsTo.accept("joiner");
    leaver.close();
    while (Instant.now().isBefore(termOver)) {
      flowsTo.accept("joiner");
    }

    assertThat(sheaf.client().job(id).orElseThrow().status()).isEqualTo(JobStatus.IN_FLIGHT);
    finish.countDown();
    Sheaf.eventually().until(() -> sheaf.client().job(id).isEmpty());
    Stream.of(busy, joiner).parallel().forEach(Worker::close);
    assertThat(longRuns).containsExactly("busy");
  }

  @Test
  void poolsKeepTheirQueuesApart() {
    JobKind<Integer> cpu = JobKind.of("cpu", Integer.class).queue("cpu");
    JobKind<Integer> io = JobKind.of("io", Integer.class).queue("io");
    CountDownLatch eightAtOnce = new CountDownLatch(8);
    Queue<String> ran = new ConcurrentLinkedQueue<>();
    sheaf.submitAll(IntStream.range(0, 8).boxed().flatMap(n -> Stream.of(cpu.job(n), io.job(n))));
    try (Worker few =
            sheaf.worker(
                w ->
                    w.pool("cpu")
                        .queues("cpu")
                        .handleOthers(
                            work -> {
                              eightAtOnce.await();
                              ran.add("cpu:" + work.job().queue());
                            }));
        Worker many =
            sheaf.worker(
                w ->
                    w.pool("io")
                        .concurrency(8)
                        .handle(
                            io,
                            work -> {
                              eightAtOnce.countDown();
                              eightAtOnce.await();
                              ran.add("io:" + work.job().queue());
                            }))) {
      Sheaf.eventually()
          .until(() -> ran.size() == 16 && sheaf.metric("sheaf.worker.slots", "pool", "io") == 8);
    }
    assertThat(ran).containsOnly("cpu:cpu", "io:io");
  }

  @Test
  void onlyTheFailingItemRunsAgainAndReachesTheDeadTopic() {
    BatchKind<int[], Integer> kind =
        JobKind.of("items", int[].class)
            .queue("items")
            .retryLimit(2)
            .backoff(Duration.ZERO, 0, Duration.ZERO)
            .batch(".", Integer.class)
            .limit(10);
    IntStream.range(0, 10).forEach(i -> sheaf.client().enqueue(kind.job(new int[] {i})));
    Sheaf.eventually()
        .until(() -> sheaf.metric("sheaf.items", "queue", "items", "status", "ready") == 10);
    Queue<Integer> sizes = new ConcurrentLinkedQueue<>();
    try (Worker worker =
        sheaf.worker(
            w ->
                w.handle(
                    kind,
                    batch -> {
                      sizes.add(batch.items().size());
                      batch.items().stream()
                          .filter(item -> item.value() == 7)
                          .forEach(item -> item.retry("throttled"));
                    }))) {
      assertThat(sheaf.read(sheaf.topics().dead(), 1))
          .singleElement()
          .satisfies(dead -> assertThat(dead.get("payload")).hasToString("[7]"));
    }
    assertThat(sizes).containsExactly(10, 1, 1);
  }

  @Test
  void handlerPastItsTimeoutIsInterruptedAndHasFailed() {
    JobKind<Integer> kind = JobKind.of("slow", Integer.class).queue("slow");
    String id = sheaf.submit(kind.job(1)).id();
    try (Worker worker =
        sheaf.worker(
            w ->
                w.timeout(Duration.ofMillis(200))
                    .handle(kind, work -> new CountDownLatch(1).await()))) {
      Sheaf.eventually().until(() -> !sheaf.client().errors(id).isEmpty());
    }
    assertThat(sheaf.client().errors(id).get(0).message())
        .isEqualTo("the handler ran past its timeout of 200ms");
  }

  @Test
  void tenJobsOnOneOrderKeyUseOneOfEightSlots() {
    JobKind<Integer> kind = JobKind.of("ordered", Integer.class).queue("ordered");
    sheaf.submitAll(IntStream.range(0, 10).mapToObj(n -> kind.job(n).orderKey("k")));
    List<Integer> ran = new CopyOnWriteArrayList<>();
    CountDownLatch go = new CountDownLatch(1);
    try (Worker worker =
        sheaf.worker(
            w ->
                w.concurrency(8)
                    .handle(
                        kind,
                        work -> {
                          ran.add(work.payload());
                          go.await();
                        }))) {
      Sheaf.eventually()
          .until(
              () ->
                  !ran.isEmpty()
                      && sheaf.metric("sheaf.jobs", "queue", "ordered", "status", "in_flight")
                          == 1);
      assertThat(sheaf.metric("sheaf.jobs", "queue", "ordered", "status", "ready")).isEqualTo(9);
      assertThat(ran).containsExactly(0);
      go.countDown();
      Sheaf.eventually().until(() -> ran.size() == 10);
    }
    assertThat(ran).isSorted();
  }

  @Test
  void hundredProducersRacingOnAUniqueKeyMakeOneJob() {
    byte[] enqueue =
        "{\"type\":\"t\",\"queue\":\"unique\",\"payload\":1,\"unique_key\":\"once\"}"
            .getBytes(StandardCharsets.UTF_8);
    List<Producer<byte[], byte[]>> producers =
        Stream.generate(() -> sheaf.kafka().producer(Sheaf.PATIENCE)).limit(100).toList();
    CountDownLatch go = new CountDownLatch(100);
    IntStream.range(0, 100)
        .mapToObj(
            n ->
                Threads.start(
                    "racer",
                    () -> {
                      try (Producer<byte[], byte[]> producer = producers.get(n)) {
                        producer.partitionsFor(sheaf.topics().enqueue());
                        go.countDown();
                        await()
                            .atMost(Sheaf.PATIENCE)
                            .pollInSameThread()
                            .until(() -> go.await(1, TimeUnit.MINUTES));
                        producer.send(
                            new ProducerRecord<>(sheaf.topics().enqueue(), n % 4, null, enqueue));
                      }
                    }))
        .toList()
        .forEach(thread -> Threads.join(thread, Sheaf.PATIENCE));
    Sheaf.eventually()
        .until(
            () ->
                sheaf.metric("sheaf.enqueues", "queue", "unique") >= 100
                    && sheaf.metric("sheaf.jobs", "queue", "unique") > 0);
    assertThat(sheaf.metric("sheaf.jobs", "queue", "unique")).isEqualTo(1);
    assertThat(sheaf.metric("sheaf.enqueues", "queue", "unique", "outcome", "duplicate"))
        .isEqualTo(99);
    Sheaf.eventually().until(() -> sheaf.metric("sheaf.intake.lag") == 0);
  }
}
