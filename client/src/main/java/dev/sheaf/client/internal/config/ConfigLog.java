package dev.sheaf.client.internal.config;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.wire.Topics;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Follows the configuration's topic: a record for each entry, with its JSON as the value, or a
 * tombstone. Not thread-safe. After a failure it can only be closed.
 *
 * <p>All writers have one transactional id, so their transactions never interleave, and the last
 * stable offset always lies between two of them. A read stops exactly there.
 */
public final class ConfigLog implements AutoCloseable {
  /** How long an instance may route by a copy without making sure that it is the latest. */
  public static final Duration TRUSTED_FOR = Duration.ofSeconds(1);

  /** The header with a source's {@linkplain StoredConfig#births birth}, in eight bytes. */
  static final String BIRTH = "sheaf-birth";

  private static final Duration POLL = Duration.ofMillis(50);

  private final KafkaClients kafka;
  private final TopicPartition partition;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private StoredConfig stored = StoredConfig.EMPTY;
  private long readTo;

  public ConfigLog(KafkaClients kafka) {
    this.kafka = kafka;
    partition = new TopicPartition(topic(kafka.topics()), 0);
    // A fetch that waits at the end of the topic would hold up the next question.
    consumer =
        kafka.consumer(
            Map.of("retry.backoff.ms", 20), Map.of("fetch.max.wait.ms", 10, "fetch.min.bytes", 1));
    consumer.assign(List.of(partition));
  }

  /** Also the writers' transactional id. */
  public static String topic(Topics topics) {
    return topics.namespace() + ".config";
  }

  /**
   * Reads all that was committed before the call. Gives the same object as before if there was
   * nothing new. Throws {@link SheafException} once Kafka has given nothing for {@code patience}.
   */
  public StoredConfig read(Duration patience) {
    try {
      long end = requireNonNull(consumer.endOffsets(List.of(partition), patience).get(partition));
      if (end > readTo) {
        stored = readUpTo(end, patience);
        readTo = end;
      }
      return stored;
    } catch (KafkaException e) {
      throw kafka.explain(e);
    }
  }

  /** The birth to write with a source's entry now: the one that it has, or else a new one. */
  long birthFor(String key) {
    boolean exists = stored.entries().containsKey(key) || stored.unreadable().containsKey(key);
    return exists ? stored.births().getOrDefault(key, 0L) : readTo + 1;
  }

  /** The offset after the last that has been read; 0 if the topic has never been written. */
  public long readTo() {
    return readTo;
  }

  @Override
  @SuppressWarnings("deprecation") // Its replacement needs kafka-clients 4.1.
  public void close() {
    try {
      consumer.close(Duration.ZERO);
    } catch (InterruptException e) {
      // The consumer has let go of all that it held, and the interrupt is kept.
      Thread.currentThread().interrupt();
    }
  }

  private StoredConfig readUpTo(long end, Duration patience) {
    StoredConfig next =
        new StoredConfig(
            new TreeMap<>(stored.entries()),
            new TreeMap<>(stored.unreadable()),
            new TreeMap<>(stored.births()));
    consumer.seek(partition, readTo);
    long position = readTo;
    long movedAt = System.nanoTime();
    while (position < end) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (record.offset() < end && record.key() != null) {
          String key = new String(record.key(), StandardCharsets.UTF_8);
          note(next, key, record.value());
          noteBirth(next, key, record.headers().lastHeader(BIRTH));
        }
      }
      long reached = consumer.position(partition, patience);
      if (reached > position) {
        position = reached;
        movedAt = System.nanoTime();
      } else if (System.nanoTime() - movedAt > patience.toNanos()) {
        throw new UnavailableException("Kafka did not give the configuration in time", null);
      }
    }
    return next;
  }

  private static void noteBirth(StoredConfig into, String key, @Nullable Header header) {
    if (header != null && header.value() != null && header.value().length == Long.BYTES) {
      into.births().put(key, ByteBuffer.wrap(header.value()).getLong());
    } else {
      into.births().remove(key);
    }
  }

  private static void note(StoredConfig into, String key, byte @Nullable [] value) {
    into.unreadable().remove(key);
    if (value == null) {
      into.entries().remove(key);
      return;
    }
    try {
      into.entries()
          .put(
              key,
              ConfigDocument.parseEntry(StoredConfig.section(key), StoredConfig.name(key), value));
    } catch (RuntimeException e) {
      into.unreadable().put(key, String.valueOf(e.getMessage()));
    }
  }
}
