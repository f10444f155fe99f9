package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the Python examples that speak Kafka. */
class KafkaExamplesIT {
  private static final int SHARDS = 4;
  private static final List<String> ACCOUNTS = List.of("acme", "globex", "initech", "zürich", "x");

  @TempDir private Path directory;

  @Test
  void entriesArriveInBatchesInOrderAndOnce() throws Exception {
    String python = python();
    try (Sheaf sheaf = Sheaf.start(SHARDS, "ledger")) {
      String namespace = sheaf.connection().namespace();
      // The second consumer starts where the first committed.
      for (int round = 0; round < 2; round++) {
        List<String> entries =
            IntStream.range(round * 150, (round + 1) * 150).mapToObj(n -> "paid " + n).toList();
        String lines =
            entries.stream()
                .flatMap(entry -> ACCOUNTS.stream().map(account -> account + " " + entry + "\n"))
                .collect(Collectors.joining());
        try (Launched producer = run(python, "producer.py", namespace);
            Launched consumer = run(python, "direct_consumer.py", namespace)) {
          producer.type(lines).exitsWith(0);
          Sheaf.eventually()
              .until(() -> consumer.out().split("paid 299|paid 149", -1).length > ACCOUNTS.size());
          List<JsonNode> batches = consumer.terminate().exitsWith(0).jsonLines();

          Map<String, List<String>> posted = new HashMap<>();
          for (JsonNode batch : batches) {
            assertThat(batch.get("entries").size()).isBetween(1, 100);
            List<String> own =
                posted.computeIfAbsent(batch.get("account").asText(), key -> new ArrayList<>());
            batch.get("entries").forEach(entry -> own.add(entry.asText()));
          }
          assertThat(posted).containsOnlyKeys(ACCOUNTS);
          assertThat(posted.values()).containsOnly(entries);
          assertThat(batches).hasSizeLessThan(ACCOUNTS.size() * entries.size());
        }
      }
      assertPartitionedAsJavaDoes(sheaf);
    }
  }

  @Test
  void producerNamesEachLineThatWasNotDelivered() throws Exception {
    try (Launched producer = run(python(), "producer.py", "no topic has spaces")) {
      producer.type("acme opened\n\nacme\n").exitsWith(1);

      assertThat(producer.err())
          .containsPattern("line 1: .*(Invalid|Unknown) topic")
          .doesNotContain("line 2")
          .contains("line 3: expected an account and an entry");
    }
  }

  private static void assertPartitionedAsJavaDoes(Sheaf sheaf) {
    Set<String> seen = new HashSet<>();
    try (KafkaConsumer<byte[], byte[]> consumer = sheaf.kafka().consumer(Map.of(), Map.of())) {
      consumer.assign(
          IntStream.range(0, SHARDS)
              .mapToObj(partition -> new TopicPartition(sheaf.topics().enqueue(), partition))
              .toList());
      Sheaf.eventually()
          .pollInSameThread()
          .until(
              () -> {
                for (ConsumerRecord<byte[], byte[]> record :
                    consumer.poll(Duration.ofMillis(100))) {
                  assertThat(record.partition())
                      .isEqualTo(Utils.toPositive(Utils.murmur2(record.key())) % SHARDS);
                  seen.add(new String(record.key(), StandardCharsets.UTF_8));
                }
                return seen.containsAll(ACCOUNTS);
              });
    }
  }

  private Launched run(String python, String example, String namespace) throws IOException {
    return new Launched(
        directory,
        Map.of("PYTHONUTF8", "1"),
        List.of(
            python,
            Launched.ROOT.resolve("examples/python").resolve(example).toString(),
            "--bootstrap-server=" + Kafka.bootstrapServers(),
            "--namespace=" + namespace));
  }

  /** Debian's package is for the system's Python, which need not be the first on the path. */
  static String python() throws IOException, InterruptedException {
    String found = null;
    for (String python : List.of("python3", "/usr/bin/python3")) {
      ProcessBuilder probe =
          new ProcessBuilder("env", python, "-c", "import confluent_kafka")
              .redirectError(ProcessBuilder.Redirect.DISCARD);
      if (found == null && probe.start().waitFor() == 0) {
        found = python;
      }
    }
    Tools.assume(found != null, "Python's confluent-kafka is not installed");
    return found;
  }
}
