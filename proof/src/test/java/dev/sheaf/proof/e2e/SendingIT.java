package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.internal.Ran;
import dev.sheaf.client.Batching;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobId;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Large payloads and resends, from each kind of producer to a handler. */
class SendingIT {
  private static final String BIG = "é😀\n".repeat(300_000);
  private static final Map<String, BlockingQueue<JsonNode>> HANDLED = new ConcurrentHashMap<>();

  private static Sheaf sheaf;

  @TempDir private Path directory;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(2);
    sheaf.worker(
        builder -> builder.handleOthers(work -> handled(work.job().type()).add(work.payload())));
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @Test
  void largeItemKeepsItsPlaceAmongEnqueuesThatDoNotWaitForItsUpload() {
    Stream.of(List.of("a"), List.of("b", BIG, "c"), List.of("d"))
        .map(items -> Enqueue.of("line", items).batch(Batching.list(".", 10)).orderKey("k"))
        .forEach(sheaf.client()::enqueue);
    sheaf.client().flush();

    eventually().until(() -> items("line").size() == 5);
    assertThat(items("line")).containsExactly("a", "b", BIG, "c", "d");
    assertThat(handled("line")).contains(Json.array().add(BIG));
  }

  @Test
  void resendOfACutListAddsOnlyWhatIsMissing() {
    List<String> all = IntStream.range(0, 5).mapToObj(n -> n + "x".repeat(400_000)).toList();
    Function<List<String>, Enqueue> enqueue =
        items ->
            Enqueue.of("resent", items)
                .batch(Batching.list(".", 10))
                .orderKey("r")
                .idempotencyKey("k");

    // Two of its three parts, as after a send that failed midway.
    sheaf.submit(enqueue.apply(all.subList(0, 4)));
    assertThat(sheaf.submit(enqueue.apply(all)).duplicate()).isFalse();
    assertThat(sheaf.submit(enqueue.apply(all)).duplicate()).isTrue();
    sheaf.submit(enqueue.apply(List.of("end")).idempotencyKey("other"));

    eventually().until(() -> items("resent").contains("end"));
    assertThat(items("resent")).hasSize(6).startsWith(all.toArray(String[]::new));
  }

  @Test
  void commandSendsTheLargestPayloadOfSmallObjectsInASmallHeap() throws Exception {
    // As a tree, this would take more than the heap.
    String object = "{\"sku\":\"a1\",\"size\":\"m\",\"tag\":{}}";
    String payload =
        Records.array(Limits.LARGE_PAYLOAD_BYTES / (object.length() + 1) - 1, n -> object);
    Files.writeString(
        directory.resolve("in.json"),
        "{\"type\":\"t\",\"run_at\":\"2999-01-01T00:00:00Z\",\"payload\":" + payload + "}");

    String id =
        Launched.sheaf(
                directory,
                sheaf.environment("-Xmx256m", "-XX:TieredStopAtLevel=4"),
                "enqueue",
                "in.json")
            .exitsWith(0)
            .jsonLines()
            .get(0)
            .get("id")
            .asText();

    assertThat(sheaf.client().job(id).orElseThrow().toJson().contains(payload)).isTrue();
  }

  @Test
  void commandShowsThePayloadOfOneJobAndItsSizeInAList() {
    String id =
        sheaf.submit(Enqueue.of("shown", BIG).runAt(Instant.parse("2999-01-01T00:00:00Z"))).id();

    Ran get = Ran.of(sheaf.environment(), "", "jobs", "get", id, "--json");
    Ran list = Ran.of(sheaf.environment(), "", "jobs", "list", "--type=shown", "--json");

    assertThat(get.succeeded().jsonLines().get(0).get("payload").asText()).isEqualTo(BIG);
    JsonNode listed = list.succeeded().jsonLines().get(0);
    assertThat(listed.has("payload")).isFalse();
    assertThat(listed.get("payload_bytes").asInt()).isEqualTo(2_400_002);
  }

  @Test
  void commandShowsTheRestOfAJobWhosePayloadIsLost() {
    String id =
        sheaf.submit(Enqueue.of("lost", BIG).runAt(Instant.parse("2999-01-01T00:00:00Z"))).id();
    PayloadRef ref;
    try (Gateway gateway = new Gateway(sheaf.connection())) {
      ref = new JobQueries(gateway).stored(JobId.parse(id)).join().orElseThrow().policy().large();
    }
    ObjectNode wrong = Json.object().put("type", "lost").put("run_at", "2999-01-01T00:00:00Z");
    wrong.set(PayloadRef.FIELD, ref.toJson().put("id", "other"));
    String lost = sheaf.submit(Enqueue.fromJson(wrong.toString())).id();

    Ran get = Ran.of(sheaf.environment(), "", "jobs", "get", lost).exitedWith(1);

    assertThat(get.err()).contains("cannot show the payload", "other is missing");
    assertThat(get.out()).containsPattern("payload_bytes +2400002");
  }

  @Test
  void plainProducerWritesItsOwnChunks() throws Exception {
    JsonNode payload = Json.object().put("text", BIG);
    Files.writeString(directory.resolve("payload.json"), payload.toPrettyString());

    new Launched(
            directory,
            Map.of(),
            List.of(
                KafkaExamplesIT.python(),
                Launched.ROOT.resolve("examples/python/large_payload.py").toString(),
                "plain",
                "payload.json",
                "--bootstrap-server=" + Kafka.bootstrapServers(),
                "--namespace=" + sheaf.connection().namespace()))
        .exitsWith(0);

    eventually().until(() -> !handled("plain").isEmpty());
    assertThat(handled("plain")).containsExactly(payload);
  }

  @Test
  void withoutTheChunkTopicOnlyLargeEnqueuesFail() {
    try (Sheaf old = Sheaf.namespace(1);
        Admin admin = old.kafka().admin()) {
      NewTopic enqueues = new NewTopic(old.topics().enqueue(), 1, (short) 1);
      old.kafka().await(admin.createTopics(List.of(enqueues)).all());
      SheafClient client = eventually().ignoreExceptions().until(old::client, Objects::nonNull);

      CompletableFuture<Void> large =
          client.enqueue(
              Enqueue.of("large", List.of("a", BIG)).batch(Batching.list(".", 10)).orderKey("k"));
      client.enqueue(Enqueue.of("small", 1).orderKey("k")).join();

      assertThatThrownBy(large::join)
          .hasMessageContainingAll(old.topics().chunks(), "sheaf topics plan");
      assertThatThrownBy(client::flush).hasMessageContaining("sheaf topics plan");
      assertThat(old.read(enqueues.name(), 1))
          .map(record -> record.at("/0/type").asText())
          .containsExactly("small");
    }
  }

  private static BlockingQueue<JsonNode> handled(String type) {
    return HANDLED.computeIfAbsent(type, unused -> new LinkedBlockingQueue<>());
  }

  private static List<String> items(String type) {
    return handled(type).stream().flatMap(JsonNode::valueStream).map(JsonNode::asText).toList();
  }
}
