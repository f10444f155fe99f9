package dev.sheaf.proof.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.query.RejectedLog;
import dev.sheaf.proof.e2e.SourceTopics;
import dev.sheaf.proof.source.MockRegistry;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.source.SourceStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;

/**
 * Faults of a source, with two instances. Each record holds its line, which is its partition in one
 * life of the topic, and its number in that line. The line is the order key in a direct queue,
 * whose topic must then have each line's numbers once, in order.
 */
final class SourceFaults implements AutoCloseable {
  private static final String TOPIC = "shop.products";
  private static final String SOURCE = "products";
  private static final String ENTRY =
      "topic: "
          + TOPIC
          + ", start: latest, format: registry, enqueue: '{type: \"t\", queue: \"out\", payload: {line, ns: [.n]}, order_key: .line, batch: {limit: 1000, path: \".ns\", max_delay: \"100ms\"}}'";

  private final ProcessRig rig;
  private final MockRegistry registry = new MockRegistry();
  private final List<InstanceProcess> instances = new ArrayList<>();
  private final Map<String, Integer> sent = new HashMap<>();
  private final Map<String, List<Integer>> taken = new ConcurrentHashMap<>();
  private final AtomicLong takenCount = new AtomicLong();
  private KafkaClients kafka;
  private SourceTopics topics;
  private Tail out;
  private int life;
  private int partitions = 4;
  private int schema = newSchema();

  SourceFaults(Path directory, Setup setup) throws IOException {
    rig = new ProcessRig(directory, setup);
  }

  void start() throws IOException {
    rig.awaitUp(rig.startBroker(0));
    instances.add(startInstance(rig.data("state-a")));
    instances.add(startInstance(rig.data("state-b")));
    rig.until(
        "both instances are ready", () -> instances.stream().allMatch(InstanceProcess::isReady));
    kafka = new KafkaClients(rig.connection());
    topics = new SourceTopics(kafka);
    out = new Tail(rig, List.of(kafka.topics().direct("out")), this::take);
    topics.create(TOPIC, partitions);
    topics.send(TOPIC, 0, "before the start, so never read");
    topics.apply(SOURCE, ENTRY);
    topics.awaitCaughtUp(SOURCE);
    awaitBothReading();
  }

  /** Kills an instance while most of that many records are unread, and starts it again. */
  void killDuringBackfill(int records) throws Exception {
    startBackfill(records);
    InstanceProcess victim = instances.remove(0);
    victim.process().kill();
    assertThat(topics.status(SOURCE).lag()).as("unread at the kill").isPositive();
    instances.add(startInstance(victim.stateDir()));
    check();
    awaitBothReading();
  }

  /** The stopped instance wakes up with records in hand that the other has taken meanwhile. */
  void freezeDuringBackfill(int records) throws Exception {
    startBackfill(records);
    instances.get(0).process().freeze();
    assertThat(topics.status(SOURCE).lag()).as("unread at the stop").isPositive();
    check();
    instances.get(0).process().thaw();
    awaitBothReading();
    send(1_000);
    check();
  }

  void addPartitions() throws Exception {
    partitions += 2;
    topics.grow(TOPIC, partitions);
    send(1_000);
    check();
  }

  /** The new topic at once gets more records than the old had, so the old offsets are in range. */
  void remakeTopic() throws Exception {
    int records = partitions * (Collections.max(sent.values()) + 100);
    topics.delete(TOPIC);
    topics.create(TOPIC, partitions);
    life++;
    send(records);
    check();
  }

  void loseTheRegistry() throws Exception {
    registry.down();
    schema = newSchema();
    long before = takenCount.get();
    send(partitions * 100);
    SourceStatus failing =
        topics.await(SOURCE, status -> status.state() == SourceStatus.State.FAILING);
    assertThat(failing.error()).contains("registry");
    assertThat(failing.lag()).isEqualTo(partitions * 100);
    JsonNode expected = Json.read("{\"sources\":[" + Json.text(failing.toJson()) + "]}");
    for (InstanceProcess instance : instances) {
      rig.until(
          "each instance says the same",
          () ->
              instance
                  .get("/sources")
                  .map(answer -> Json.read(answer.body()))
                  .equals(Optional.of(expected)));
    }
    assertThat(takenCount).hasValue(before);
    registry.up();
    check();
  }

  long records() {
    return sent.values().stream().mapToLong(Integer::longValue).sum();
  }

  @Override
  public void close() throws IOException {
    try (rig;
        registry;
        SourceTopics clients = topics;
        Tail reader = out) {
      // Each that was started is closed, the processes last.
    }
  }

  private void startBackfill(int records) throws Exception {
    topics.apply(SOURCE, ENTRY + ", paused: true");
    long before = takenCount.get();
    send(records);
    topics.apply(SOURCE, ENTRY);
    rig.until("the backfill is under way", () -> takenCount.get() > before);
  }

  private void check() throws Exception {
    rig.until("every record is taken", () -> takenCount.get() >= records());
    topics.awaitCaughtUp(SOURCE);
    out.catchUp();
    assertThat(taken.keySet()).isEqualTo(sent.keySet());
    sent.forEach(
        (line, count) -> {
          List<Integer> numbers = List.copyOf(taken.get(line));
          assertThat(
                  IntStream.range(0, numbers.size())
                      .filter(n -> numbers.get(n) != (n == 0 ? 0 : numbers.get(n - 1) + 1))
                      .mapToObj(n -> numbers.get(n) + " at " + n)
                      .limit(10))
              .as("jumps in line %s", line)
              .isEmpty();
          assertThat(numbers.size()).as("records of line %s", line).isEqualTo(count);
        });
    assertThat(new RejectedLog(kafka).newest(1).records()).isEmpty();
  }

  private void send(int records) {
    List<ProducerRecord<byte[], byte[]>> all = new ArrayList<>();
    for (int i = 0; i < records; i++) {
      String line = life + "-" + i % partitions;
      String value =
          "{\"line\":\"" + line + "\",\"n\":" + (sent.merge(line, 1, Integer::sum) - 1) + "}";
      all.add(
          SourceTopics.record(
              TOPIC, i % partitions, null, MockRegistry.framed(schema, value.getBytes(UTF_8))));
    }
    topics.send(all);
  }

  private void take(ConsumerRecord<byte[], byte[]> job) {
    JsonNode payload = Json.read(job.value()).get("payload");
    List<Integer> line =
        taken.computeIfAbsent(
            payload.get("line").asText(),
            unused -> Collections.synchronizedList(new ArrayList<>()));
    payload.get("ns").forEach(n -> line.add(n.asInt()));
    takenCount.addAndGet(payload.get("ns").size());
  }

  private void awaitBothReading() {
    String group = kafka.topics().sourceGroup(SOURCE);
    try (Admin admin = kafka.patientAdmin()) {
      rig.until(
          "both instances have partitions of the source",
          () ->
              admin.describeConsumerGroups(List.of(group)).all().get().get(group).members().stream()
                      .filter(member -> !member.assignment().topicPartitions().isEmpty())
                      .count()
                  == 2);
    }
  }

  private int newSchema() {
    return registry.register(TOPIC + "-value", "JSON", "{}");
  }

  private InstanceProcess startInstance(Path stateDir) throws IOException {
    return rig.startInstance(
        stateDir, "--shards=2", "--direct-queues=out", "--schema-registry=" + registry.url());
  }
}
