package dev.sheaf.client.internal.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Reads the end of the rejected topic. Thread-safe; it holds no connection between calls. */
public final class RejectedLog {
  /** The most bytes of records in one answer. */
  public static final int MAX_BYTES = 16 << 20;

  private static final Duration POLL = Duration.ofMillis(100);
  private static final Comparator<ConsumerRecord<byte[], byte[]>> OLDEST_FIRST =
      Comparator.<ConsumerRecord<byte[], byte[]>>comparingLong(ConsumerRecord::timestamp)
          .thenComparingInt(ConsumerRecord::partition)
          .thenComparingLong(ConsumerRecord::offset);

  /**
   * The last refusals, newest first.
   *
   * @param more whether there are older ones, left out for the limit or for their size
   * @param ends for each partition, the offset before which the older ones lie
   */
  public record Newest(List<Rejected> records, boolean more, List<Long> ends) {
    /** For {@link RejectedLog#cursor}. Safe in a URL. */
    public String next() {
      return ends.stream().map(String::valueOf).collect(Collectors.joining("."));
    }
  }

  private final KafkaClients kafka;

  public RejectedLog(KafkaClients kafka) {
    this.kafka = kafka;
  }

  /** Reads what {@link Newest#next} wrote; null is the first page. Throws {@link Refusal}. */
  public static List<Long> cursor(@Nullable String text) {
    try {
      return text == null
          ? List.of()
          : Stream.of(text.split("\\.", -1)).map(Long::valueOf).toList();
    } catch (NumberFormatException e) {
      throw Refusal.of("before", Json.quote(String.valueOf(text)) + " is not a page of refusals");
    }
  }

  /** Blocks for at most the connection's timeout. Throws {@link SheafException}. */
  public Newest newest(int limit) {
    return newest(limit, List.of());
  }

  /** Likewise, for the page that follows the one with these {@link Newest#ends}. */
  public Newest newest(int limit, List<Long> before) {
    String topic = kafka.topics().rejected();
    Supplier<Duration> timeLeft = kafka.countdown("refused enqueues");
    List<TopicPartition> partitions =
        IntStream.range(0, kafka.partitions(topic))
            .mapToObj(partition -> new TopicPartition(topic, partition))
            .toList();
    // A fetch that waits at the end of one partition would hold up the next seek.
    KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(Map.of("fetch.max.wait.ms", 10), Map.of());
    try {
      Search search = new Search(consumer, limit, timeLeft);
      Map<TopicPartition, Long> starts = consumer.beginningOffsets(partitions, timeLeft.get());
      Map<TopicPartition, Long> latest = consumer.endOffsets(partitions, timeLeft.get());
      List<Long> ends = new ArrayList<>();
      for (TopicPartition partition : partitions) {
        int index = partition.partition();
        long end =
            Math.min(
                latest.getOrDefault(partition, 0L),
                index < before.size() ? before.get(index) : Long.MAX_VALUE);
        ends.add(end);
        search.readBack(partition, starts.getOrDefault(partition, 0L), end);
      }
      return search.result(ends);
    } catch (KafkaException e) {
      throw kafka.explain(e);
    } finally {
      KafkaClients.close(consumer, Duration.ZERO);
    }
  }

  private static Rejected parse(ConsumerRecord<byte[], byte[]> record) {
    byte[] value = record.value() == null ? new byte[0] : record.value();
    try {
      if (Json.parse(value, 0, value.length) instanceof ObjectNode json
          && json.path("error").isTextual()) {
        return new Rejected(record.partition(), record.offset(), record.timestamp(), json);
      }
      return foreign(record);
    } catch (IOException e) {
      return foreign(record);
    }
  }

  private static Rejected foreign(ConsumerRecord<byte[], byte[]> record) {
    String where = "offset " + record.offset() + " of " + record.topic() + "-" + record.partition();
    return new Rejected(
        record.partition(),
        record.offset(),
        record.timestamp(),
        Json.object().put("error", where + " was not written by Sheaf"));
  }

  /** Keeps the newest records that it has been shown, within the limits. */
  private static final class Search {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final int limit;
    private final Supplier<Duration> timeLeft;
    private final PriorityQueue<ConsumerRecord<byte[], byte[]>> kept =
        new PriorityQueue<>(OLDEST_FIRST);
    private long bytes;
    private @Nullable ConsumerRecord<byte[], byte[]> newestDropped;

    Search(KafkaConsumer<byte[], byte[]> consumer, int limit, Supplier<Duration> timeLeft) {
      this.consumer = consumer;
      this.limit = limit;
      this.timeLeft = timeLeft;
    }

    /**
     * Reads a partition backwards, in spans that double, until its records are too old to keep. No
     * one span is sure to be enough: transaction markers and aborted records take offsets too.
     */
    void readBack(TopicPartition partition, long start, long end) {
      consumer.assign(List.of(partition));
      long to = end;
      for (long window = 16; to > start; window *= 2) {
        long from = Math.max(start, to - window);
        ConsumerRecord<byte[], byte[]> oldest = read(partition, from, to);
        if (oldest != null && isTooOld(oldest)) {
          return;
        }
        to = from;
      }
    }

    private @Nullable ConsumerRecord<byte[], byte[]> read(
        TopicPartition partition, long from, long to) {
      ConsumerRecord<byte[], byte[]> oldest = null;
      consumer.seek(partition, from);
      while (consumer.position(partition, timeLeft.get()) < to) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
          if (record.offset() < to) {
            oldest = oldest == null ? record : oldest;
            keep(record);
          }
        }
      }
      return oldest;
    }

    private void keep(ConsumerRecord<byte[], byte[]> record) {
      if (isTooOld(record)) {
        return;
      }
      kept.add(record);
      bytes += record.serializedValueSize();
      while (kept.size() > limit || bytes > MAX_BYTES) {
        newestDropped = kept.remove();
        bytes -= newestDropped.serializedValueSize();
      }
    }

    private boolean isTooOld(ConsumerRecord<byte[], byte[]> record) {
      return newestDropped != null && OLDEST_FIRST.compare(record, newestDropped) <= 0;
    }

    Newest result(List<Long> ends) {
      kept.forEach(
          record ->
              ends.set(
                  record.partition(), Math.min(ends.get(record.partition()), record.offset())));
      return new Newest(
          kept.stream().sorted(OLDEST_FIRST.reversed()).map(RejectedLog::parse).toList(),
          newestDropped != null,
          ends);
    }
  }
}
