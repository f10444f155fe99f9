package dev.sheaf.proof.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.chunk.BrokenPayloadException;
import dev.sheaf.client.internal.chunk.ChunkReader;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.text.Sha256;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Status;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The receiving side of large payloads, with chunks that a plain producer wrote. */
class LargeWorkIT {
  private static final String LONG = "é".repeat(600_000);

  private static Sheaf sheaf;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(1);
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @Test
  void verdictsTakeALargeBatchApartAndBrokenPayloadsAloneAreDead() {
    BatchKind<JsonNode, String> kind =
        JobKind.of("t", JsonNode.class).queue("java").batch(".l", String.class).limit(10);
    List<List<String>> runs = new CopyOnWriteArrayList<>();
    PayloadRef cutShort = write(sheaf, "short", "{\"l\":[\"" + LONG, 1);
    String broken = sheaf.submit(enqueue("java", cutShort, "")).id();
    PayloadRef ref = write(sheaf, "list", "{\"l\":[\"done\",\"" + LONG + "\",\n\"bad\"]}", 3);
    sheaf.submit(enqueue("java", ref, ",\"batch\":{\"key\":\"k\",\"path\":\".l\",\"limit\":10}"));

    sheaf.worker(
        worker ->
            worker.handle(
                kind,
                batch -> {
                  runs.add(batch.values());
                  if (batch.values().size() == 3) {
                    batch.items().get(0).done();
                    batch.items().get(2).reject("bad");
                    batch.snooze(Duration.ZERO);
                  }
                }));

    Sheaf.eventually().until(() -> runs.size() == 2);
    assertThat(runs).containsExactly(List.of("done", LONG, "bad"), List.of(LONG));
    Sheaf.eventually().until(() -> !sheaf.client().errors(broken).isEmpty());
    assertThat(sheaf.client().errors(broken).get(0).message())
        .startsWith("the large payload short is damaged: it is not valid JSON");
    assertThat(sheaf.client().job(broken).orElseThrow().status()).isEqualTo(JobStatus.DEAD);
  }

  @Test
  void commandGetsThePayloadOnOneLine(@TempDir Path directory) throws Exception {
    String json = "{\n\t\"text\": \"" + LONG + "\u2028\"\n}";
    for (String id : List.of("piped", "printed")) {
      sheaf.submit(enqueue("command", write(sheaf, id, json, 1), ""));
    }

    List<String> work = List.of("work", "--queues=command", "--pool=command", "--max-jobs=1");
    for (List<String> program : List.of(List.of("--", "cat"), List.<String>of())) {
      String[] words = Stream.concat(work.stream(), program.stream()).toArray(String[]::new);
      try (Launched worker = Launched.sheaf(directory, sheaf.environment(), words)) {
        assertThat(worker.exitsWith(0).jsonLines())
            .map(job -> job.get("payload"))
            .containsExactly(Json.read(json));
      }
    }
  }

  @Test
  void onlyWhatTheLogProvesCountsAsMissing() throws Exception {
    try (Sheaf bare = Sheaf.namespace(1);
        Admin admin = bare.kafka().admin();
        ChunkReader reader =
            new ChunkReader(new KafkaClients(bare.connection().timeout(Duration.ofSeconds(4))))) {
      String topic = bare.topics().chunks();
      assertThatThrownBy(() -> reader.withPayload(job(at(0))))
          .as("with no topic, and so no leader")
          .isInstanceOf(UnavailableException.class);

      admin.createTopics(List.of(new NewTopic(topic, 1, (short) 1))).all().get();
      // A transaction's marker leaves a gap at offset 1, as compaction would.
      try (Producer<byte[], byte[]> producer =
          Records.producer(bare, Map.of("transactional.id", topic))) {
        producer.initTransactions();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, new byte[1], new byte[1])).get();
        producer.commitTransaction();
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, new byte[1], new byte[1])).get();
        // The chunks lie behind this open transaction.
        PayloadRef whole = write(bare, "whole", "\"" + LONG + "\"", 1);
        assertThat(Json.read(reader.withPayload(job(whole)).payload()).asText()).isEqualTo(LONG);
        producer.abortTransaction();
      }
      admin
          .deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(1)))
          .all()
          .get();

      for (long offset : List.of(0, 1, 999)) {
        assertThatThrownBy(() -> reader.withPayload(job(at(offset))))
            .isInstanceOf(BrokenPayloadException.class)
            .hasMessageContaining("offset " + offset + " of partition 0, which holds no record");
      }
    }
  }

  /** As docs/formats.md says, with another payload's chunk after each of its own. */
  private static PayloadRef write(Sheaf to, String id, String json, int items) {
    byte[] bytes = json.getBytes(UTF_8);
    List<RecordMetadata> chunks = new ArrayList<>();
    try (Producer<byte[], byte[]> producer = to.kafka().producer(Sheaf.PATIENCE)) {
      for (int at = 0; at < bytes.length; at += 500_001) {
        byte[] chunk = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + 500_001));
        for (String owner : List.of(id, "other")) {
          byte[] key = PayloadRef.chunkKey(owner, at / 500_001);
          RecordMetadata stored =
              to.kafka()
                  .await(producer.send(new ProducerRecord<>(to.topics().chunks(), 0, key, chunk)));
          if (owner.equals(id)) {
            chunks.add(stored);
          }
        }
      }
    }
    MessageDigest hash = Sha256.start();
    hash.update(bytes);
    List<Long> offsets = chunks.stream().map(RecordMetadata::offset).toList();
    return new PayloadRef(
        id, 0, offsets, bytes.length, Sha256.finish(hash), chunks.get(0).timestamp(), items);
  }

  private static Enqueue enqueue(String queue, PayloadRef ref, String more) {
    return Enqueue.fromJson(
        "{\"type\":\"t\",\"queue\":\"%s\",\"payload_ref\":%s%s}"
            .formatted(queue, ref.toJson(), more));
  }

  private static PayloadRef at(long offset) {
    return new PayloadRef("p", 0, List.of(offset), 1, "", 1, 1);
  }

  private static JobView job(PayloadRef ref) {
    Policy policy = new Policy("q", "t", 0, null, null, null, null, null, null, ref, null, null);
    JobView.Timeline times = new JobView.Timeline(0, 0, 0, 0, 0, 0, 0);
    return new JobView(
        new JobId(1, 0),
        policy,
        Status.IN_FLIGHT,
        0,
        0,
        1,
        true,
        times,
        null,
        List.of(),
        null,
        null);
  }
}
