package dev.sheaf.proof.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.chunks.SweepTimes;
import dev.sheaf.worker.Worker;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Kills a producer, a worker and an instance partway through 20 MB payloads, and a producer that
 * resends. The first three die before the tests, so that their leases lapse during the resends.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PayloadFaultsIT {
  private static final String SHARDS = "--shards=2";

  /** Far longer than a live producer takes from its first chunk to its enqueue. */
  private static final int ORPHAN_AGE_MS = 20_000;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** For each run of a job with a large payload, its type and whether the payload was whole. */
  private final List<String> largeRuns = new CopyOnWriteArrayList<>();

  private final List<Integer> items = new CopyOnWriteArrayList<>();

  /** By key, whether the chunk topic's last record holds a chunk and not a tombstone. */
  private final Map<String, Boolean> chunks = new HashMap<>();

  private ProcessRig rig;
  private InstanceProcess instance;
  private SheafClient client;
  private Worker worker;
  private KafkaConsumer<byte[], byte[]> chunkTopic;
  private CompletableFuture<?> post;

  @BeforeAll
  void killEachPartway() throws Exception {
    rig = new ProcessRig(Path.of("target", "faults", "payloads"), Setup.SHORT);
    rig.awaitUp(rig.startBroker(0));
    InstanceProcess doomed = rig.startInstance(rig.data("state"), ChunkTrap.SET, List.of(), SHARDS);
    rig.until("the instance is ready", doomed::isReady);
    Connection connection = rig.connection().timeout(Duration.ofMinutes(2));
    client = SheafClient.connect(connection);
    watchChunks(new KafkaClients(connection));

    String url = "http://127.0.0.1:" + doomed.port() + "/jobs";
    send(HttpRequest.newBuilder(URI.create(url + "/take?queue=taken")));
    Child trappedWorker = rig.startPayloadProcess("worker");
    client.submit(PayloadProcess.large("worker")).join();
    client.submit(PayloadProcess.large("taken")).join();
    long accepted = chunksLeft();
    Child producer = rig.startPayloadProcess("producer");
    String enqueue = PayloadProcess.large("posted").toJson();
    post =
        send(
            HttpRequest.newBuilder(URI.create(url))
                .POST(HttpRequest.BodyPublishers.ofString(enqueue)));

    awaitTrapped(producer, ChunkTrap.WRITING);
    awaitTrapped(trappedWorker, ChunkTrap.READING);
    awaitTrapped(doomed.process(), ChunkTrap.READING);
    awaitTrapped(doomed.process(), ChunkTrap.WRITING);
    rig.until(
        "both writers' first chunks are stored",
        () -> chunksLeft() == accepted + 2 * ChunkTrap.CHUNK);
    producer.kill();
    trappedWorker.kill();
    doomed.process().kill();

    List<String> sweepSoon = List.of("-D" + SweepTimes.TEST_PROPERTY + "=" + ORPHAN_AGE_MS);
    instance = rig.startInstance(doomed.stateDir(), Map.of(), sweepSoon, SHARDS);
    worker =
        Worker.builder(connection)
            .concurrency(2)
            .handle(
                PayloadProcess.EVENTS,
                batch ->
                    items.addAll(
                        batch.values().stream().map(item -> item.get("number").asInt()).toList()))
            .handleOthers(
                work -> {
                  String type = work.job().type();
                  boolean whole = work.payload().asText().equals(PayloadProcess.text(type));
                  largeRuns.add(type + (whole ? " whole" : " broken"));
                })
            .start();
  }

  @AfterAll
  void stop() throws Exception {
    try (ProcessRig processes = rig;
        KafkaConsumer<byte[], byte[]> consumer = chunkTopic;
        SheafClient sender = client;
        Worker handler = worker) {
      // Each that was started is closed, the processes last.
    }
  }

  @Test
  @Order(1)
  void producerThatResendsEverythingAfterEachOfTenCrashesGetsEveryItemOnce() throws Exception {
    for (int life = 0; life <= PayloadProcess.CRASHES; life++) {
      assertThat(rig.startPayloadProcess(life).awaitExit())
          .isEqualTo(life < PayloadProcess.CRASHES ? PayloadProcess.CRASHED : 0);
    }

    rig.until("every item has run", () -> Set.copyOf(items).size() == PayloadProcess.ITEMS);
    rig.until("nothing waits to run", () -> isEmpty("events"));
    assertThat(items).hasSize(PayloadProcess.ITEMS);
  }

  @Test
  @Order(2)
  void payloadArrivesWholeOrWasNeverAcceptedAndLeavesNoChunk() {
    client.submit(PayloadProcess.large("later")).join();

    rig.until("the accepted payloads arrive", () -> largeRuns.size() >= 3);
    rig.until("no chunk is left", () -> chunksLeft() == 0);
    assertThat(largeRuns).containsExactlyInAnyOrder("worker whole", "taken whole", "later whole");
    assertThat(post).isCompletedExceptionally();
  }

  private boolean isEmpty(String queue) {
    return instance
        .get("/jobs/count?queue=" + queue)
        .filter(answer -> answer.statusCode() == 200)
        .filter(answer -> Json.read(answer.body()).get("count").asInt() == 0)
        .isPresent();
  }

  private CompletableFuture<?> send(HttpRequest.Builder request) {
    return http.sendAsync(request.build(), HttpResponse.BodyHandlers.discarding());
  }

  private void awaitTrapped(Child process, String message) {
    rig.until(process.name() + ": " + message, () -> process.output().contains(message));
  }

  private void watchChunks(KafkaClients kafka) {
    String topic = kafka.topics().chunks();
    chunkTopic = kafka.consumer(Map.of("fetch.max.wait.ms", 10), Map.of());
    chunkTopic.assign(
        IntStream.range(0, kafka.partitions(topic))
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .toList());
  }

  /** How many compaction would keep. */
  private long chunksLeft() {
    Map<TopicPartition, Long> ends = chunkTopic.endOffsets(chunkTopic.assignment());
    while (ends.entrySet().stream()
        .anyMatch(end -> chunkTopic.position(end.getKey()) < end.getValue())) {
      chunkTopic
          .poll(Duration.ofMillis(100))
          .forEach(record -> chunks.put(new String(record.key(), UTF_8), record.value() != null));
    }
    return chunks.values().stream().filter(live -> live).count();
  }
}
