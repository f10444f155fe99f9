package dev.sheaf.streamapp.internal.valve;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.WakeupException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Follows the shards' offers, to tell this instance's routers and sources when any shard is behind.
 */
public final class OfferTail implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OfferTail.class);

  /** A shard that is behind says so again within this time. */
  private static final long HOLDS_NANOS = 150_000_000;

  /** The rest after each read. An offer is then at most twice as old when it is seen. */
  private static final long REST_NANOS = 25_000_000;

  /** A running shard sends an offer every second. */
  private static final long SILENT_NANOS = TimeUnit.SECONDS.toNanos(3);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Thread reader;
  private final Map<Integer, Long> heardAt = new ConcurrentHashMap<>();
  private volatile long behindAt = System.nanoTime() - HOLDS_NANOS;

  public OfferTail(KafkaClients kafka) {
    consumer =
        kafka.consumer(
            Map.of(),
            Map.of(
                // An offer is a hint, and need not wait for another instance's transaction.
                "isolation.level",
                "read_uncommitted",
                "auto.offset.reset",
                "latest",
                "fetch.min.bytes",
                1));
    consumer.assign(List.of(new TopicPartition(kafka.topics().offers(), 0)));
    reader = Threads.start("offers", this::read);
  }

  public boolean isAnyShardBehind() {
    return System.nanoTime() - behindAt < HOLDS_NANOS;
  }

  /** Whether one of so many shards has stopped, or has yet to start. */
  public boolean isAnyShardAway(int shards) {
    long now = System.nanoTime();
    return IntStream.range(0, shards)
        .anyMatch(shard -> now - heardAt.getOrDefault(shard, now - SILENT_NANOS) >= SILENT_NANOS);
  }

  @Override
  public void close() {
    consumer.wakeup();
    Threads.join(reader, Duration.ofSeconds(5));
  }

  private void read() {
    try {
      while (true) {
        readOnce();
        LockSupport.parkNanos(REST_NANOS);
      }
    } catch (WakeupException closed) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  /** The dispatcher reports an offer that cannot be read, and Streams a lasting fault of Kafka. */
  private void readOnce() {
    try {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
        note(record.value());
      }
    } catch (WakeupException e) {
      throw e;
    } catch (KafkaException e) {
      LOG.debug("Cannot read the offers for now", e);
      LockSupport.parkNanos(TimeUnit.SECONDS.toNanos(1));
    }
  }

  private void note(byte[] message) {
    try {
      Offer offer = Offer.decode(message);
      if (offer.shard() >= 0 && offer.shard() < JobId.MAX_SHARDS) {
        heardAt.put(offer.shard(), System.nanoTime());
      }
      if (offer.intake().behind()) {
        behindAt = System.nanoTime();
      }
    } catch (MalformedException | NewerFormatException e) {
      LOG.debug("Skipped an offer", e);
    }
  }
}
