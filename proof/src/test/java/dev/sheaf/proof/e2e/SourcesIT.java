package dev.sheaf.proof.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.sheaf.client.Enqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.source.SourceStatus;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Sources on a real broker. Most make a job of each record in a direct queue, whose topic tells.
 */
class SourcesIT {
  private static Sheaf sheaf;
  private static SourceTopics topics;

  @TempDir Path directory;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(1, "out");
    topics = sheaf.own(new SourceTopics(sheaf.kafka()));
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @Test
  void readmesLinesIndexTheLatestVersionOfEachProduct() throws Exception {
    Tools.require("jq");
    Tools.require("curl");
    Matcher lines =
        Pattern.compile(
                "Save it as `(.+?)`:\\s+```yaml\\n(.+?)```\\s+```sh\\n(.+?)\\n(.+?)\\n```",
                Pattern.DOTALL)
            .matcher(Files.readString(Launched.ROOT.resolve("README.md")));
    assertThat(lines.find()).isTrue();
    Files.writeString(directory.resolve(lines.group(1)), lines.group(2));
    topics.create("shop.products", 2);
    topics.send(
        IntStream.range(0, 3_000)
            .mapToObj(
                n ->
                    SourceTopics.record(
                        "shop.products", null, "p" + n % 300, "{\"version\":" + n / 300 + "}"))
            .toList());
    List<JsonNode> calls = new CopyOnWriteArrayList<>();
    HttpServer index =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    index.createContext(
        "/",
        call -> {
          calls.add(Json.read(call.getRequestBody().readAllBytes()));
          call.sendResponseHeaders(204, -1);
          call.close();
        });
    index.start();
    Map<String, String> environment = new HashMap<>(sheaf.environment());
    environment.put("INDEX_URL", "http://127.0.0.1:" + index.getAddress().getPort() + "/");
    try {
      shell(lines.group(3), environment).exitsWith(0);
      Sheaf.eventually().until(() -> sheaf.metric("sheaf.enqueues", "queue", "default") == 3_000);
      try (Launched worker = shell(lines.group(4), environment)) {
        Sheaf.eventually()
            .until(
                () ->
                    sheaf.metric("sheaf.results", "queue", "default", "outcome", "completed") == 2);
        worker.terminate().exitsWith(0);
      }
    } finally {
      index.stop(0);
    }

    assertThat(calls).hasSize(2);
    assertThat(calls.stream().flatMap(JsonNode::valueStream).map(Json::text))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 300)
                .mapToObj("{\"id\":\"p%d\",\"doc\":{\"version\":9}}"::formatted)
                .toList());
  }

  @Test
  void recordsAtFaultAreRejectedWithTheirOwnPlaceAndTheRestGoOn() throws Exception {
    String topic = create("mixed", 2);
    topics.send(
        topic,
        1,
        "{\"n\":1}",
        "{broken",
        "{\"n\":\"x\"}",
        "{\"n\":3,\"limit\":-1}",
        "{}",
        null,
        "{\"n\":5,\"pad\":1000000}",
        "{\"n\":7}");
    topics.apply(
        "mixed",
        entry(
            topic,
            "earliest",
            "select(.n) | {type: \"mixed\", queue: \"out\", payload: (if .pad then \"x\" * .pad else .n + 1 end), retry_limit: .limit}"));

    assertTaken("mixed", 2, 8);
    List<JsonNode> rejected = rejected("mixed");
    assertThat(rejected)
        .allMatch(
            each -> each.get("topic").asText().equals(topic) && each.get("partition").asInt() == 1);
    assertThat(rejected)
        .map(each -> each.get("offset").asInt() + " " + each.get("field").asText())
        .containsExactlyInAnyOrder("1 null", "2 enqueue", "3 retry_limit", "6 enqueue");
    assertThat(
            Stream.of("enqueued", "skipped", "rejected")
                .map(
                    outcome ->
                        sheaf.metric(
                            "sheaf.source.records", "source", "mixed", "outcome", outcome)))
        .containsExactly(2.0, 2.0, 4.0);
    assertThat(Launched.sheaf(directory, sheaf.environment(), "rejected").exitsWith(0).out())
        .contains("from source mixed: offset 3 of " + topic + "-1", "{broken");
  }

  @Test
  void onlyCommittedRecordsAreTakenAndMarkersLeaveNoLag() {
    String topic = create("committed", 1);
    try (Producer<byte[], byte[]> producer = sheaf.kafka().transactionalProducer(topic)) {
      producer.initTransactions();
      for (int n = 1; n <= 4; n++) {
        producer.beginTransaction();
        sheaf.kafka().await(producer.send(SourceTopics.record(topic, 0, null, n)));
        if (n % 2 == 1) {
          producer.commitTransaction();
        } else {
          producer.abortTransaction();
        }
      }
    }
    topics.apply("committed", entry(topic, "earliest", each("committed")));

    assertTaken("committed", 1, 3);
  }

  @Test
  void changedEntryGoesOnAndOneMadeAgainStartsAfresh() {
    String topic = create("changed", 1);
    topics.send(topic, 0, 1, 2);
    topics.apply("changed", entry(topic, "earliest", each("changed")));
    assertTaken("changed", 1, 2);

    topics.apply("changed", entry(topic, "latest", each("changed")) + ", paused: true");
    topics.send(topic, 0, 3, 4);
    Sheaf.eventually().until(() -> sheaf.metric("sheaf.source.lag", "source", "changed") == 2);
    assertThat(topics.status("changed"))
        .isEqualTo(new SourceStatus("changed", topic, SourceStatus.State.PAUSED, 2L, null));
    topics.apply("changed", entry(topic, "latest", ". * 10 | " + each("changed")));
    assertTaken("changed", 1, 2, 30, 40);

    topics.remove("changed");
    topics.apply("changed", entry(topic, "earliest", each("changed")));
    assertTaken("changed", 1, 2, 30, 40, 1, 2, 3, 4);
    assertThat(topics.transactionalIds("changed")).hasSize(1);

    String other = create("changed-to", 1);
    topics.send(other, 0, 5);
    topics.apply("changed", entry(other, "earliest", each("changed")));
    assertTaken("changed", 1, 2, 30, 40, 1, 2, 3, 4, 5);
  }

  @Test
  void timeStartsAtTheFirstRecordThatIsNotEarlier() {
    String topic = create("timed", 2);
    long noon = System.currentTimeMillis() - 60_000;
    topics.send(
        IntStream.rangeClosed(-2, 1)
            .mapToObj(
                n ->
                    new ProducerRecord<byte[], byte[]>(
                        topic,
                        n == -2 ? 1 : 0,
                        noon + n,
                        null,
                        Integer.toString(n).getBytes(UTF_8)))
            .toList());
    topics.apply("timed", entry(topic, "'" + Instant.ofEpochMilli(noon) + "'", each("timed")));

    assertTaken("timed", 0, 1);
  }

  @Test
  void timeInTheFutureIsWaitedForWhateverADeletedSourceHasLeft() {
    String topic = create("early", 1);
    topics.apply("early", entry(topic, "earliest", "empty"));
    topics.awaitCaughtUp("early");
    topics.remove("early");
    Instant tomorrow = Instant.now().plus(Duration.ofDays(1));
    topics.send(topic, 0, 1);
    topics.apply("early", entry(topic, "'" + tomorrow + "'", each("early")));
    topics.apply("witness", entry(topic, "earliest", each("witness")));
    assertTaken("witness", 1);

    assertThat(topics.status("early"))
        .isEqualTo(new SourceStatus("early", topic, SourceStatus.State.RUNNING, null, null));
    assertThat(taken(sheaf, "early")).isEmpty();
  }

  @Test
  void missingTopicStopsOnlyItsSourceAndAllOfALaterOneIsRead() {
    String topic = sheaf.connection().namespace() + ".late";
    topics.apply("late", entry(topic, "latest", each("late")));
    topics.await(
        "late",
        new SourceStatus(
                "late",
                topic,
                SourceStatus.State.FAILING,
                null,
                "topic " + topic + " does not exist")
            ::equals);

    topics.create(topic, 1);
    topics.send(topic, 0, 1, 2);
    assertTaken("late", 1, 2);

    topics.delete(topic);
    topics.create(topic, 1);
    topics.send(topic, 0, 3, 4, 5);
    assertTaken("late", 1, 2, 3, 4, 5);

    topics.grow(topic, 2);
    topics.send(topic, 1, 6);
    assertTaken("late", 1, 2, 3, 4, 5, 6);
    assertThat(topics.status("late").error()).isNull();
  }

  @Test
  void recordsThatRetentionTookUnreadAreReported() {
    String topic = create("expired", 1);
    topics.send(topic, 0, 1, 2, 3, 4);
    topics.apply("expired", entry(topic, "earliest", each("expired")) + ", paused: true");
    topics.await("expired", status -> status.lag() != null);
    topics.expire(topic, 0, 3);
    topics.apply("expired", entry(topic, "earliest", each("expired")));

    assertTaken("expired", 4);
    String cause = "retention deleted offsets 0 to 2 of " + topic + "-0 before they were read";
    assertThat(topics.status("expired").error()).isEqualTo(cause);
    assertThat(rejected("expired")).map(each -> each.get("error").asText()).containsExactly(cause);
    assertThat(sheaf.metric("sheaf.source.missed", "source", "expired")).isEqualTo(3);
  }

  @Test
  void startAndBirthOutlastTheService() {
    try (Sheaf own = Sheaf.start(1, "out")) {
      SourceTopics its = own.own(new SourceTopics(own.kafka()));
      String topic = own.connection().namespace() + ".quiet";
      its.create(topic, 2);
      its.send(topic, 0, 1);
      its.apply("kept", entry(topic, "latest", each("kept")));
      its.apply("remade", entry(topic, "earliest", each("remade")));
      assertTaken(own, its, "remade", 1);
      assertTaken(own, its, "kept");

      own.instance(0).service().close();
      its.await("kept", status -> "no instance of the service is running".equals(status.error()));
      its.send(topic, 0, 2);
      its.remove("remade");
      its.apply("remade", entry(topic, "earliest", each("remade")));
      own.addInstance();

      assertTaken(own, its, "kept", 2);
      assertTaken(own, its, "remade", 1, 1, 2);
    }
  }

  private static String create(String name, int partitions) {
    String topic = sheaf.connection().namespace() + "." + name;
    topics.create(topic, partitions);
    return topic;
  }

  private static String entry(String topic, String start, String enqueue) {
    return "topic: %s, start: %s, enqueue: '%s'".formatted(topic, start, enqueue);
  }

  private static String each(String type) {
    return "{type: \"%s\", queue: \"out\", payload: .}".formatted(type);
  }

  private static void assertTaken(String source, Integer... payloads) {
    assertTaken(sheaf, topics, source, payloads);
  }

  /** In this order, and no others by the time that the source has caught up. */
  private static void assertTaken(Sheaf in, SourceTopics its, String source, Integer... payloads) {
    Sheaf.eventually()
        .pollInterval(Duration.ofMillis(200))
        .until(() -> taken(in, source), all -> all.size() >= payloads.length);
    its.awaitCaughtUp(source);
    // Its receipt shows that all before it are folded.
    in.submit(Enqueue.of("marker", 0).queue("out"));
    assertThat(taken(in, source)).containsExactly(payloads);
  }

  private static List<Integer> taken(Sheaf in, String source) {
    return in.read(in.topics().direct("out"), 0).stream()
        .filter(job -> job.get("type").asText().equals(source))
        .map(job -> job.get("payload").asInt())
        .toList();
  }

  private static List<JsonNode> rejected(String source) {
    return sheaf.read(sheaf.topics().rejected(), 1).stream()
        .filter(each -> each.path("source").asText().equals(source))
        .toList();
  }

  private Launched shell(String line, Map<String, String> environment) throws IOException {
    return new Launched(
        directory,
        environment,
        List.of("sh", "-c", "exec " + line.replaceFirst("^\\./", Launched.ROOT + "/")));
  }
}
