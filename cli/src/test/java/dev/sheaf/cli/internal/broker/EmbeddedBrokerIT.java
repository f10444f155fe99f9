package dev.sheaf.cli.internal.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(180)
class EmbeddedBrokerIT {
  private static final TopicPartition NOTES = new TopicPartition("notes", 0);

  @TempDir Path directory;

  @Test
  void committedRecordsSurviveARestartOnAnotherPort() throws Exception {
    int firstPort;
    try (EmbeddedBroker broker = EmbeddedBroker.start(directory, 0)) {
      firstPort = broker.port();
      commitAfterAnAbort("localhost:" + firstPort, "before");
      assertThatIOException()
          .isThrownBy(() -> EmbeddedBroker.start(directory, 0))
          .withMessageEndingWith("another broker is using it");
    }
    int otherPort =
        Loopback.freePorts(2).stream().filter(port -> port != firstPort).findAny().orElseThrow();
    try (EmbeddedBroker broker = EmbeddedBroker.start(directory, otherPort)) {
      commitAfterAnAbort(broker.bootstrapServers(), "after");
      assertThat(read(broker.bootstrapServers(), 2)).containsExactly("before", "after");
    }
  }

  @Test
  void clusterOfThreeOutlivesOneNode() throws Exception {
    List<Callable<EmbeddedBroker>> starts = new ArrayList<>();
    for (ClusterNode node : ClusterNode.cluster(3)) {
      starts.add(() -> EmbeddedBroker.start(directory.resolve("n" + node.id()), node, Map.of()));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Future<EmbeddedBroker>> nodes = threads.invokeAll(starts);
    threads.shutdown();
    try (EmbeddedBroker first = nodes.get(0).get();
        EmbeddedBroker second = nodes.get(1).get()) {
      try (EmbeddedBroker third = nodes.get(2).get()) {
        commitAfterAnAbort(third.bootstrapServers(), "three up");
      }
      commitAfterAnAbort(first.bootstrapServers(), "two up");
      assertThat(read(second.bootstrapServers(), 2)).containsExactly("three up", "two up");
    }
  }

  @Test
  void busyPortIsNamed() throws IOException {
    try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      assertThatIOException()
          .isThrownBy(() -> EmbeddedBroker.start(directory, busy.getLocalPort()))
          .withMessageStartingWith(
              "the Kafka broker cannot listen on 127.0.0.1:" + busy.getLocalPort());
    }
  }

  @Test
  void directoryThatCannotBeMadeIsNamed() throws IOException {
    Path file = Files.createFile(directory.resolve("file"));
    assertThatIOException()
        .isThrownBy(() -> EmbeddedBroker.start(file, 0))
        .withMessageStartingWith("cannot keep Kafka's data in " + file);
  }

  @Test
  void failedStartNamesTheSettingAndFreesTheDirectory() throws IOException {
    assertThatIOException()
        .isThrownBy(() -> EmbeddedBroker.start(directory, 0, Map.of("num.io.threads", "many")))
        .withMessageContaining("num.io.threads");
    DataDirectory.acquire(directory).close();
  }

  private static void commitAfterAnAbort(String servers, String value) throws Exception {
    Map<String, Object> settings = Map.of("bootstrap.servers", servers, "transactional.id", "t");
    try (var producer =
        new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(NOTES.topic(), "aborted")).get();
      producer.abortTransaction();
      producer.beginTransaction();
      producer.send(new ProducerRecord<>(NOTES.topic(), value)).get();
      producer.commitTransaction();
    }
  }

  private static List<String> read(String servers, int count) {
    Map<String, Object> settings =
        Map.of("bootstrap.servers", servers, "isolation.level", "read_committed");
    List<String> values = new ArrayList<>();
    try (var consumer =
        new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer())) {
      consumer.assign(List.of(NOTES));
      consumer.seekToBeginning(List.of(NOTES));
      await()
          .atMost(Duration.ofSeconds(60))
          .pollInSameThread()
          .until(
              () -> {
                consumer.poll(Duration.ofMillis(100)).forEach(r -> values.add(r.value()));
                return values.size() >= count;
              });
    }
    return values;
  }
}
