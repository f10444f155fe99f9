package dev.sheaf.streamapp.internal.source;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A source's member of its consumer group. It holds what it has fetched until that is taken, and
 * goes on polling meanwhile, so that a source that waits stays in its group.
 */
final class SourceReader implements AutoCloseable {
  /** An idle source only waits: for long fetches, and on a heartbeat thread that seldom wakes. */
  private static final Map<String, Object> DEFAULTS =
      Map.of(
          "session.timeout.ms", 8_000,
          "heartbeat.interval.ms", 2_000,
          "fetch.max.wait.ms", 2_000,
          "retry.backoff.ms", 500,
          "metadata.max.age.ms", 5_000,
          "fetch.max.bytes", 4 << 20,
          "receive.buffer.bytes", -1,
          "max.poll.records", 250);

  /** Hears that all partitions were taken away. What was made of their records must be dropped. */
  private final Runnable revoked;

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final String topic;
  private final Reading reading;
  private final StartNote start;
  private final Deque<ConsumerRecord<byte[], byte[]>> held = new ArrayDeque<>();

  /** By partition, the position that the group has under this reading. */
  private final Map<Integer, Long> committed = new HashMap<>();

  private boolean joined;
  private boolean fetching;

  SourceReader(
      KafkaClients kafka, SourcePlan plan, Reading reading, StartNote start, Runnable revoked) {
    this.topic = plan.entry().topic();
    this.reading = reading;
    this.start = start;
    this.revoked = revoked;
    consumer =
        kafka.consumer(
            DEFAULTS,
            Map.of(
                "group.id",
                kafka.topics().sourceGroup(plan.entry().name()),
                // A rebalance must take all partitions away, and one that is out of range must be
                // seen.
                "group.protocol",
                "classic",
                "partition.assignment.strategy",
                RangeAssignor.class.getName(),
                "auto.offset.reset",
                "none"));
    consumer.subscribe(List.of(topic), new Rebalances());
  }

  /**
   * Waits up to {@code wait} for records, unless some are held or none are {@code wanted}. Throws
   * {@link OffsetOutOfRangeException} if Kafka no longer has a partition's next record.
   */
  void poll(Duration wait, boolean wanted) {
    fetching = wanted && held.isEmpty();
    if (fetching) {
      consumer.resume(consumer.paused());
    } else {
      consumer.pause(consumer.assignment());
    }
    consumer.poll(wait).forEach(held::add);
  }

  /** The next record, which stays the next until it is taken. */
  @Nullable ConsumerRecord<byte[], byte[]> next() {
    return held.peek();
  }

  void take() {
    held.remove();
  }

  /** Positions that are not committed though no record was taken: past transactions' markers. */
  Map<Integer, Long> movedOn() {
    Map<Integer, Long> positions = new HashMap<>();
    if (joined && held.isEmpty()) {
      consumer
          .assignment()
          .forEach(partition -> positions.put(partition.partition(), consumer.position(partition)));
      positions.entrySet().removeAll(committed.entrySet());
    }
    return positions;
  }

  /** Whether it is in its group, and Kafka has said that there is no more to read. */
  boolean isCaughtUp() {
    return joined
        && held.isEmpty()
        && consumer.assignment().stream()
            .allMatch(partition -> consumer.currentLag(partition).orElse(1) == 0);
  }

  boolean isInGroup() {
    return joined;
  }

  /**
   * Moves a partition that is out of range to the nearest offset that Kafka has, and gives that.
   */
  long seekNearest(TopicPartition partition, long wanted, OffsetOutOfRangeException failure) {
    OffsetAndMetadata divergent =
        failure instanceof LogTruncationException cut
            ? cut.divergentOffsets().get(partition)
            : null;
    long first = consumer.beginningOffsets(List.of(partition)).getOrDefault(partition, 0L);
    long end =
        divergent != null
            ? divergent.offset()
            : consumer.endOffsets(List.of(partition)).getOrDefault(partition, 0L);
    long nearest = Math.max(first, Math.min(wanted, end));
    consumer.seek(partition, nearest);
    return nearest;
  }

  Map<TopicPartition, OffsetAndMetadata> offsets(Map<Integer, Long> positions) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    positions.forEach(
        (partition, next) ->
            offsets.put(
                new TopicPartition(topic, partition),
                new OffsetAndMetadata(next, reading.toMetadata())));
    return offsets;
  }

  ConsumerGroupMetadata member() {
    return consumer.groupMetadata();
  }

  /** For positions that nothing is written with. */
  void commit(Map<Integer, Long> positions) {
    consumer.commitSync(offsets(positions));
  }

  void committed(Map<Integer, Long> positions) {
    committed.putAll(positions);
  }

  /** Ends a call that waits. Any thread may call it. */
  void wakeUp() {
    consumer.wakeup();
  }

  @Override
  public void close() {
    consumer.close(CloseOptions.timeout(Duration.ofMillis(300)));
  }

  private final class Rebalances implements ConsumerRebalanceListener {
    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      joined = false;
      held.clear();
      committed.clear();
      revoked.run();
    }

    /** Kafka answers only once the last owner's transaction has ended. */
    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      Map<TopicPartition, OffsetAndMetadata> found = consumer.committed(Set.copyOf(partitions));
      for (TopicPartition partition : partitions) {
        OffsetAndMetadata offset = found.get(partition);
        Reading by = offset == null ? null : Reading.fromMetadata(offset.metadata());
        Superseded.check(reading.birth(), by);
        long position = start.position(reading.topicId(), partition.partition(), offset);
        consumer.seek(partition, position);
        if (reading.equals(by)) {
          committed.put(partition.partition(), position);
        }
      }
      if (!fetching) {
        consumer.pause(partitions);
      }
      joined = true;
    }
  }
}
