package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Records.array;
import static dev.sheaf.proof.e2e.Records.inQueue;
import static dev.sheaf.proof.e2e.Records.job;
import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Job;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Input that is costly, large or wrong. After each, every shard must still take and answer. */
class HardInputIT {
  private static final int SHARDS = 4;

  /** Spends most of the steps that one run of jq may take. */
  private static final String SPIN = "reduce range(40000) as $i (0; . + 1)";

  private static Sheaf sheaf;
  private static JobQueries jobs;
  private static int refusals;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(SHARDS);
    jobs = new JobQueries(sheaf.own(new Gateway(sheaf.connection())));
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @AfterEach
  void everyShardStillWorks() {
    Set<Integer> shards =
        sheaf
            .submitAll(IntStream.range(0, 40).mapToObj(i -> Enqueue.of("t", i).queue("probe")))
            .stream()
            .map(receipt -> JobId.parse(receipt.id()).shard())
            .collect(Collectors.toSet());
    assertThat(shards).hasSize(SHARDS);
    assertThat(jobs.deleteAll(inQueue("probe")).join()).isEqualTo(40);
    eventually().until(sheaf.instance(0).service()::isReady);
  }

  @Test
  void recordOfAThousandCostlyFoldsIsTakenAsFarAsItsBudgetGoes() {
    sheaf.produce(array(1_000, i -> fold("costly", "k", i, SPIN)));

    List<JsonNode> refused = refusedUpToNow();
    assertThat(refused)
        .hasSizeBetween(900, 1_000 - Limits.FULL_DRY_RUNS_IN_RECORD)
        .allMatch(record -> record.get("error").asText().contains("send fewer custom folds"));
    eventually().until(() -> items("costly") == 1_000 - refused.size());
  }

  /** Cheap records teach Streams to run many between two commits. */
  @Test
  void costlyRecordsRightAfterCheapOnesAreEachRoutedOnce() {
    String overspent = "(" + SPIN + ") + (" + SPIN + ")";
    double before = sheaf.metric("sheaf.enqueues", "outcome", "rejected");
    afterCheapRecords("cheap-router", 8, i -> array(16, j -> fold("never", "k", j, overspent)));

    assertThat(refusedUpToNow()).hasSize(SHARDS * 8 * 16);
    // A transaction that timed out would have counted its records again.
    assertThat(sheaf.metric("sheaf.enqueues", "outcome", "rejected") - before)
        .isEqualTo(SHARDS * 8 * 16 + SHARDS);
  }

  @Test
  void costlyFoldsRightAfterCheapOnesAreEachFoldedOnce() {
    String onlyInTheShard = "if $existing == $new then 0 else " + SPIN + " end";
    afterCheapRecords(
        "cheap-shard", 1, i -> array(60, j -> fold("late", "k" + i, j, onlyInTheShard)));

    eventually().until(() -> items("late") == SHARDS * 60);
    assertThat(sheaf.metric("sheaf.enqueues", "queue", "late")).isEqualTo(SHARDS * 60);
  }

  @Test
  void contributionSplitsIntoAThousandBatches() {
    String payload =
        "{\"pad\":\"%s\",\"ids\":%s}"
            .formatted("x".repeat(15_000), array(1_000, Integer::toString));
    sheaf.submit(
        Enqueue.fromJson(
            """
            {"type":"t","queue":"split","payload":%s,"batch":{"limit":1,"path":".ids"}}"""
                .formatted(payload)));

    assertThat(jobs.count(inQueue("split")).join()).isEqualTo(1_000);
    assertThat(items("split")).isEqualTo(1_000);
  }

  @Test
  void compressedRecordOfFiveMegabytesIsJudgedEnqueueByEnqueue() {
    try (Producer<byte[], byte[]> producer =
        Records.producer(sheaf, Map.of("compression.type", "gzip", "max.request.size", 6 << 20))) {
      for (String record :
          List.of(job("zipped", text(5_000_000)), array(10, i -> job("zipped", text(500_000))))) {
        sheaf.kafka().await(producer.send(Records.enqueue(sheaf, 0, record)));
      }
    }

    assertThat(refusedUpToNow())
        .singleElement()
        .satisfies(
            record -> {
              assertThat(record.get("error").asText()).contains("the limit is 900000");
              assertThat(record.get("truncated").asBoolean()).isTrue();
            });
    eventually().until(() -> items("zipped") == 10);
  }

  @Test
  void largestJobFailsTwentyFiveTimesWithLongBacktracesAndDies() {
    Enqueue small =
        Enqueue.of("t", "").queue("large").backoff(Duration.ofHours(1), 0, Duration.ZERO);
    int length = Limits.ENQUEUE_BYTES - small.toJson().length();
    String id = sheaf.submit(Enqueue.fromJson(small.toJson().replace("\"\"", text(length)))).id();

    sheaf.worker(
        worker ->
            worker
                .queues("large")
                .handleOthers(
                    work -> {
                      throw new IllegalStateException("\u0001".repeat(500_000));
                    }));
    for (int attempt = 1; attempt <= 25; attempt++) {
      int failed = attempt;
      eventually().until(() -> sheaf.client().job(id).orElseThrow().attempts() == failed);
      // Ends the backoff, and spends nothing.
      sheaf.client().retry(id);
    }

    JsonNode dead = sheaf.read(sheaf.topics().dead(), 1).get(0);
    assertThat(dead.get("attempts").asInt()).isEqualTo(26);
    assertThat(dead.get("payload").asText()).hasSize(length);
    assertThat(dead.at("/error/backtrace").asText()).hasSizeGreaterThan(1_000);
    assertThat(sheaf.client().errors(id)).hasSize(10);
  }

  @Test
  void leasesThatNameAMissingTopicOrPartitionGetNoJobs() {
    String id = sheaf.submit(Enqueue.of("t", 1).queue("nowhere")).id();
    List<String> pools = List.of("default", "unheard-of", "not a/name");
    eventually()
        .until(
            () -> {
              for (int i = 0; i < pools.size(); i++) {
                WorkRequest lease =
                    new WorkRequest(
                        new WorkerId(i, 0),
                        pools.get(i),
                        9_999,
                        List.of("nowhere"),
                        1,
                        1,
                        0,
                        0,
                        true,
                        Map.of(),
                        0,
                        0);
                sheaf.produce(sheaf.topics().leases(), 0, lease.encode());
              }
              return sheaf.metric("sheaf.workers", "pool", "unheard-of") == 1;
            });
    int shard = JobId.parse(id).shard();
    for (String pool : List.of("default", "gone")) {
      Grant grant =
          new Grant(
              1, new WorkerId(1, 0), pool, 9_999, true, "nowhere", 1, 0, Lane.PLAIN, null, null, 0);
      sheaf.produce(sheaf.topics().grants(), shard, grant.encode());
    }

    assertThat(runOne("nowhere").id()).isEqualTo(id);
  }

  @Test
  void garbageOnTheTopicsThatWorkersAndClientsWriteIsPassedOver() {
    Topics topics = sheaf.topics();
    byte[] noise = new byte[900_000];
    new Random(1).nextBytes(noise);
    List<byte[]> garbage =
        new ArrayList<>(Arrays.asList(null, new byte[0], new byte[] {'{', '}'}, noise));
    for (Frame kind : Frame.values()) {
      garbage.add(Frame.end(kind.begin(kind.format().current()).raw(new byte[] {-1, -1, -1})));
    }
    for (String topic :
        List.of(topics.results(), topics.leases(), topics.commands(), topics.batches("default"))) {
      garbage.forEach(record -> sheaf.produce(topic, 0, record));
    }
    garbage.forEach(record -> sheaf.produce(topics.enqueue(), 0, record));

    assertThat(refusedUpToNow()).hasSize(garbage.size());
    String id = sheaf.submit(Enqueue.of("t", 1).queue("after-garbage")).id();
    assertThat(runOne("after-garbage").id()).isEqualTo(id);
  }

  @Test
  void millionJobsAreDeletedWhileTheShardsGoOnAnswering() {
    String thousand = array(1_000, i -> job("million", i));
    try (Producer<byte[], byte[]> producer = sheaf.kafka().producer(Sheaf.PATIENCE)) {
      IntStream.range(0, 1_000)
          .forEach(i -> producer.send(Records.enqueue(sheaf, i % SHARDS, thousand)));
    }
    eventually()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofMillis(500))
        .until(() -> items("million") == 1_000_000);

    CompletableFuture<Long> deleted = jobs.deleteAll(inQueue("million"));
    long left = eventually().until(() -> items("million"), items -> items < 1_000_000);
    assertThat(left).as("a read between two slices").isPositive();
    assertThat(deleted.join()).isEqualTo(1_000_000);
    assertThat(items("million")).isZero();
  }

  /** One transaction, so that the service finds it all at once. */
  private static void afterCheapRecords(String queue, int each, IntFunction<String> costly) {
    int cheap = 3_000;
    try (Producer<byte[], byte[]> producer =
        Records.producer(sheaf, Map.of("transactional.id", sheaf.topics().enqueue() + queue))) {
      producer.initTransactions();
      producer.beginTransaction();
      for (int partition = 0; partition < SHARDS; partition++) {
        for (int i = 0; i < cheap + each; i++) {
          String record = i < cheap ? Records.items(queue, 1_000, "[1]") : costly.apply(partition);
          producer.send(Records.enqueue(sheaf, partition, record));
        }
      }
      producer.commitTransaction();
    }
    eventually().until(() -> items(queue) == SHARDS * cheap);
  }

  /** The refusals since the last call. A marker in each partition shows where they end. */
  private static List<JsonNode> refusedUpToNow() {
    String marker = "marker " + refusals;
    for (int partition = 0; partition < SHARDS; partition++) {
      sheaf.produce(sheaf.topics().enqueue(), partition, marker.getBytes(StandardCharsets.UTF_8));
    }
    Predicate<JsonNode> isMarker = record -> record.path("enqueue").asText().equals(marker);
    List<JsonNode> all =
        eventually()
            .pollInterval(Duration.ofMillis(300))
            .until(
                () -> sheaf.read(sheaf.topics().rejected(), refusals + SHARDS),
                read -> read.stream().filter(isMarker).count() == SHARDS);
    List<JsonNode> fresh = all.stream().skip(refusals).filter(isMarker.negate()).toList();
    refusals = all.size();
    return fresh;
  }

  private static Job runOne(String queue) {
    CompletableFuture<Job> ran = new CompletableFuture<>();
    sheaf.worker(worker -> worker.queues(queue).handleOthers(work -> ran.complete(work.job())));
    return ran.orTimeout(Sheaf.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
  }

  private static long items(String queue) {
    return jobs.queues().join().stream()
        .filter(view -> view.name().equals(queue))
        .flatMapToLong(view -> Arrays.stream(view.items()))
        .sum();
  }

  private static String fold(String queue, String key, int payload, String cost) {
    return """
        {"type":"t","queue":"%s","payload":%d,\
        "batch":{"key":"%s","when":"(%s) >= 0","fold":"(%s) as $cost | $existing"}}"""
        .formatted(queue, payload, key, cost, cost);
  }

  private static String text(int length) {
    return '"' + "x".repeat(length) + '"';
  }
}
