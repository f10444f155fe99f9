package dev.sheaf.client.internal.chunk;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/**
 * A consumer that reads the chunk topic at given offsets. One thread uses it at a time.
 *
 * <p>An offset is certain to hold no record if the log goes on past it, as after compaction, or
 * starts after it. A log that ends before it may be that of a broker which has yet to learn that it
 * no longer leads. So that counts only if it lasts, and a new client is told the same.
 */
final class ChunkCursor implements PayloadAssembly.Source, AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(100);

  /** Above the 9 seconds after which a cluster replaces a silent leader, by default. */
  private static final Duration SHORT_LOG_WAIT = Duration.ofSeconds(10);

  private final KafkaClients kafka;
  private final Consumer<byte[], byte[]> consumer;
  private TopicPartition partition;
  private List<ConsumerRecord<byte[], byte[]>> polled = List.of();

  ChunkCursor(KafkaClients kafka) {
    this.kafka = kafka;
    this.partition = new TopicPartition(kafka.topics().chunks(), 0);
    this.consumer =
        kafka.consumer(
            Map.of("receive.buffer.bytes", -1),
            Map.of(
                // The hash vouches for the bytes, so no producer's open transaction need be
                // awaited.
                "isolation.level",
                "read_uncommitted",
                "auto.offset.reset",
                "none",
                // About one chunk, since those that follow it may be another payload's.
                "max.partition.fetch.bytes",
                1 << 20,
                // A fetch that waits at the end of the log would hold up the next seek.
                "fetch.max.wait.ms",
                5));
  }

  void moveTo(int number) {
    partition = new TopicPartition(partition.topic(), number);
    polled = List.of();
    consumer.assign(List.of(partition));
    consumer.seek(partition, 0);
  }

  /** Each chunk has the connection's whole timeout. Throws Kafka's exceptions too. */
  @Override
  public PayloadAssembly.@Nullable Stored at(long offset) {
    PayloadAssembly.Stored stored = amongPolled(offset);
    return stored == null && pollPast(offset) ? amongPolled(offset) : stored;
  }

  /** May be called on any thread. The read that is under way, or else the next, throws. */
  void abort() {
    consumer.wakeup();
  }

  @Override
  @SuppressWarnings("deprecation") // Its replacement needs kafka-clients 4.1.
  public void close() {
    boolean interrupted = Thread.interrupted();
    try {
      consumer.close(Duration.ZERO);
    } catch (InterruptException e) {
      interrupted = true; // The consumer has closed all the same.
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private PayloadAssembly.@Nullable Stored amongPolled(long offset) {
    return polled.stream()
        .filter(record -> record.offset() == offset)
        .findFirst()
        .map(record -> new PayloadAssembly.Stored(record.key(), record.value()))
        .orElse(null);
  }

  /** Returns false if the offset lies outside the log. */
  private boolean pollPast(long offset) {
    Supplier<Duration> timeLeft = kafka.countdown("chunks of a large payload");
    long half = kafka.connection().timeout().toNanos() / 2;
    long askAt = System.nanoTime() + Math.min(SHORT_LOG_WAIT.toNanos(), half);
    boolean asked = false;
    if (consumer.position(partition, timeLeft.get()) != offset) {
      consumer.seek(partition, offset);
    }
    while (consumer.position(partition, timeLeft.get()) <= offset) {
      if (!asked && System.nanoTime() - askAt >= 0) {
        asked = true;
        if (offset >= endForNewClient(timeLeft.get())) {
          return false;
        }
      }
      try {
        polled = consumer.poll(POLL).records(partition);
      } catch (OffsetOutOfRangeException outside) {
        Map<TopicPartition, Long> start =
            consumer.beginningOffsets(List.of(partition), timeLeft.get());
        if (offset < start.getOrDefault(partition, 0L)) {
          return false;
        }
        LockSupport.parkNanos(POLL.toNanos());
        consumer.seek(partition, offset);
      }
    }
    return true;
  }

  private long endForNewClient(Duration limit) {
    try (ChunkCursor fresh = new ChunkCursor(kafka)) {
      return fresh
          .consumer
          .endOffsets(List.of(partition), limit)
          .getOrDefault(partition, Long.MAX_VALUE);
    }
  }
}
