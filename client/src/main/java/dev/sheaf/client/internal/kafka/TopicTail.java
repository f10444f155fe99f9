package dev.sheaf.client.internal.kafka;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * The last committed records of a topic, newest first.
 *
 * @param more whether there are older ones, left out for the limit or for their size
 * @param ends for each partition, the offset before which the older ones lie
 */
public record TopicTail(
    List<ConsumerRecord<byte[], byte[]>> records, boolean more, List<Long> ends) {
  /** The most bytes of values in one tail. */
  private static final int MAX_BYTES = 16 << 20;

  private static final Duration POLL = Duration.ofMillis(100);
  private static final Comparator<ConsumerRecord<byte[], byte[]>> OLDEST_FIRST =
      Comparator.<ConsumerRecord<byte[], byte[]>>comparingLong(ConsumerRecord::timestamp)
          .thenComparingInt(ConsumerRecord::partition)
          .thenComparingLong(ConsumerRecord::offset);

  /**
   * Joins no group. Blocks for at most the connection's timeout, and throws {@link SheafException}.
   *
   * @param before empty, or the {@link #ends} of the tail that this one is to follow
   */
  public static TopicTail read(
      KafkaClients kafka, String topic, int partitions, int limit, List<Long> before) {
    Supplier<Duration> timeLeft = kafka.countdown("last records of " + topic);
    List<TopicPartition> all =
        IntStream.range(0, partitions).mapToObj(each -> new TopicPartition(topic, each)).toList();
    // A fetch that waits at the end of one partition would hold up the next seek.
    KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(Map.of("fetch.max.wait.ms", 10), Map.of());
    try {
      Search search = new Search(consumer, limit, timeLeft);
      Map<TopicPartition, Long> starts = consumer.beginningOffsets(all, timeLeft.get());
      Map<TopicPartition, Long> latest = consumer.endOffsets(all, timeLeft.get());
      List<Long> ends = new ArrayList<>();
      for (TopicPartition partition : all) {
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

  /** Keeps the newest records that it has been shown, within the limits. */
  private static final class Search {
    private final KafkaConsumer<byte[], byte[]> consumer;
    private final int limit;
    private final Supplier<Duration> timeLeft;
    private final PriorityQueue<ConsumerRecord<byte[], byte[]>> kept =
        new PriorityQueue<>(OLDEST_FIRST);
    private long bytes;
    private long readOfPartition;
    private @Nullable ConsumerRecord<byte[], byte[]> newestDropped;

    Search(KafkaConsumer<byte[], byte[]> consumer, int limit, Supplier<Duration> timeLeft) {
      this.consumer = consumer;
      this.limit = limit;
      this.timeLeft = timeLeft;
    }

    /**
     * Reads a partition backwards, in spans that double, until its records are too old or too many
     * to keep. No one span is sure to be enough: transaction markers and aborted records take
     * offsets too.
     */
    void readBack(TopicPartition partition, long start, long end) {
      consumer.assign(List.of(partition));
      readOfPartition = 0;
      long to = end;
      for (long window = 16; to > start && readOfPartition <= limit; window *= 2) {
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
            readOfPartition++;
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

    TopicTail result(List<Long> ends) {
      kept.forEach(
          record ->
              ends.set(
                  record.partition(), Math.min(ends.get(record.partition()), record.offset())));
      return new TopicTail(
          kept.stream().sorted(OLDEST_FIRST.reversed()).toList(), newestDropped != null, ends);
    }
  }
}
