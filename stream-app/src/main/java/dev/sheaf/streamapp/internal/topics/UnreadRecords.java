package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * Counts the records that the service has yet to read. Subtracting offsets is not enough:
 * transaction markers and aborted records take up offsets too, and Kafka Streams commits past them
 * only once it has read a real record. On a quiet partition they would count as lag for ever, so
 * this reads ahead to find the first real record.
 */
final class UnreadRecords {
  private static final Duration POLL = Duration.ofMillis(50);
  private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(2);

  /** Offsets from the first that the service has not committed, up to but without {@code end}. */
  record Range(long from, long end) {}

  /**
   * No record lies from {@code from} up to {@code to}. If {@code found}, one lies at {@code to}.
   */
  private record Gap(long from, long to, boolean found) {}

  private final KafkaClients kafka;
  private final Map<TopicPartition, Gap> gaps = new HashMap<>();

  UnreadRecords(KafkaClients kafka) {
    this.kafka = kafka;
  }

  /** Looks into a partition only if the service has not moved on in it since the last call. */
  long count(Map<TopicPartition, Range> ranges) {
    Map<TopicPartition, Range> standing = new HashMap<>();
    ranges.forEach(
        (partition, range) -> {
          Gap gap = gaps.get(partition);
          if (gap == null || gap.from != range.from || gap.to > range.end) {
            gaps.put(partition, new Gap(range.from, range.from, false));
          } else if (!gap.found && gap.to < range.end) {
            standing.put(partition, range);
          }
        });
    if (!standing.isEmpty()) {
      look(standing);
    }
    return ranges.entrySet().stream()
        .mapToLong(range -> Math.max(0, range.getValue().end - gap(range.getKey()).to))
        .sum();
  }

  private void look(Map<TopicPartition, Range> open) {
    long startedAt = System.nanoTime();
    try (KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(
            Map.of(), Map.of(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, (int) POLL.toMillis()))) {
      consumer.assign(List.copyOf(open.keySet()));
      open.keySet().forEach(partition -> consumer.seek(partition, gap(partition).to));
      while (!open.isEmpty() && System.nanoTime() - startedAt < LOOK_NANOS) {
        ConsumerRecords<byte[], byte[]> polled = consumer.poll(POLL);
        for (Map.Entry<TopicPartition, Range> entry : Map.copyOf(open).entrySet()) {
          TopicPartition partition = entry.getKey();
          Range range = entry.getValue();
          List<ConsumerRecord<byte[], byte[]>> records = polled.records(partition);
          boolean found = !records.isEmpty();
          long to = found ? records.get(0).offset() : consumer.position(partition);
          gaps.put(partition, new Gap(range.from, to, found));
          if (found || to >= range.end) {
            consumer.pause(List.of(partition));
            open.remove(partition);
          }
        }
      }
    }
  }

  private Gap gap(TopicPartition partition) {
    return Objects.requireNonNull(gaps.get(partition));
  }
}
