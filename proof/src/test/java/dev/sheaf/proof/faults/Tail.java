package dev.sheaf.proof.faults;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Reads the committed records of some topics from their start, on a thread of its own. */
final class Tail implements AutoCloseable {
  private final ProcessRig rig;
  private final KafkaClients kafka;
  private final List<TopicPartition> partitions;
  private final Map<TopicPartition, Long> positions = new ConcurrentHashMap<>();
  private final CompletableFuture<Void> reading;
  private volatile boolean closed;

  Tail(ProcessRig rig, List<String> topics, Consumer<ConsumerRecord<byte[], byte[]>> sink) {
    this.rig = rig;
    kafka = new KafkaClients(rig.connection());
    partitions =
        topics.stream()
            .flatMap(
                topic ->
                    IntStream.range(0, kafka.partitions(topic))
                        .mapToObj(partition -> new TopicPartition(topic, partition)))
            .toList();
    reading = CompletableFuture.runAsync(() -> read(sink), task -> Threads.start("tail", task));
  }

  /** Waits until the sink has had all that was written before this call. */
  void catchUp() throws InterruptedException, ExecutionException {
    Map<TopicPartition, Long> ends = new HashMap<>();
    try (Admin admin = kafka.admin()) {
      admin
          .listOffsets(
              partitions.stream().collect(Collectors.toMap(p -> p, p -> OffsetSpec.latest())))
          .all()
          .get()
          .forEach((partition, end) -> ends.put(partition, end.offset()));
    }
    rig.until(
        "the topics are read to their ends",
        () -> {
          reading.getNow(null);
          return partitions.stream().allMatch(p -> positions.getOrDefault(p, 0L) >= ends.get(p));
        });
  }

  @Override
  public void close() {
    closed = true;
  }

  /** With no offset reset, records that are trimmed before they are read are an error. */
  private void read(Consumer<ConsumerRecord<byte[], byte[]>> sink) {
    try (KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(
            Map.of("fetch.min.bytes", 100_000, "max.poll.records", 10_000),
            Map.of("auto.offset.reset", "none"))) {
      consumer.assign(partitions);
      partitions.forEach(partition -> consumer.seek(partition, 0));
      while (!closed) {
        ConsumerRecords<byte[], byte[]> records = consumer.poll(Duration.ofMillis(200));
        records.forEach(sink);
        records.nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
      }
    }
  }
}
