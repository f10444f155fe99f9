package dev.sheaf.streamapp.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.Tagged;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The compacted topic through which instances share what a consumer group cannot hold, as of one
 * moment. Its keys are {@code start/SOURCE/TOPIC}, {@code loss/SOURCE/TOPIC} and {@code
 * fault/SOURCE/INSTANCE}.
 */
final class SourceNotes {
  /** An instance repeats a fault this often while it lasts. */
  static final Duration REPEAT = Duration.ofSeconds(5);

  private static final Logger LOG = LoggerFactory.getLogger(SourceNotes.class);

  /** An older fault was that of an instance that has died. */
  private static final long FAULT_HOLDS_MS = REPEAT.toMillis() * 4;

  private static final long LOSS_HOLDS_MS = Duration.ofDays(1).toMillis();
  private static final Duration POLL = Duration.ofMillis(50);
  private static final String FAULT = "fault/";

  /** Why a source is stopped on one instance. */
  record Fault(String error) {}

  /** Which records a source has missed. */
  record Loss(Birth birth, String error) {}

  private final SortedMap<String, ConsumerRecord<byte[], byte[]>> latest = new TreeMap<>();

  private SourceNotes() {}

  static String startKey(String source, String topic) {
    return "start/" + source + "/" + topic;
  }

  static String lossKey(String source, String topic) {
    return "loss/" + source + "/" + topic;
  }

  static String faultKey(String source, String instance) {
    return FAULT + source + "/" + instance;
  }

  /** Reads the whole topic, which must exist. */
  static SourceNotes read(KafkaClients kafka) {
    SourceNotes notes = new SourceNotes();
    TopicPartition partition = new TopicPartition(kafka.topics().sources(), 0);
    Supplier<Duration> timeLeft = kafka.countdown("state of the sources");
    KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(Map.of(), Map.of("fetch.max.wait.ms", 10));
    try {
      consumer.assign(List.of(partition));
      long end =
          consumer.endOffsets(List.of(partition), timeLeft.get()).getOrDefault(partition, 0L);
      while (end > 0 && consumer.position(partition, timeLeft.get()) < end) {
        consumer.poll(POLL).forEach(notes::note);
      }
      return notes;
    } catch (KafkaException e) {
      throw kafka.explain(e);
    } finally {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
  }

  Optional<StartNote> start(String source, String topic) {
    return Optional.ofNullable(latest.get(startKey(source, topic)))
        .map(record -> decode(record, StartNote.class));
  }

  /** What stops the source on any instance. With several causes, always the same one. */
  Optional<String> fault(String source, long now) {
    String prefix = faultKey(source, "");
    return latest.subMap(prefix, prefix + Character.MAX_VALUE).values().stream()
        .filter(record -> now - record.timestamp() < FAULT_HOLDS_MS)
        .map(record -> decode(record, Fault.class))
        .filter(Objects::nonNull)
        .map(Fault::error)
        .min(Comparator.naturalOrder());
  }

  /** The last records that retention took unread, if that was found lately. */
  Optional<String> loss(String source, String topic, Birth birth, long now) {
    return Optional.ofNullable(latest.get(lossKey(source, topic)))
        .filter(record -> now - record.timestamp() < LOSS_HOLDS_MS)
        .map(record -> decode(record, Loss.class))
        .filter(loss -> birth.continues(loss.birth()))
        .map(Loss::error);
  }

  /** The keys of faults that no instance will take back. */
  List<String> abandoned(long now) {
    return latest.subMap(FAULT, FAULT + Character.MAX_VALUE).entrySet().stream()
        .filter(fault -> now - fault.getValue().timestamp() > LOSS_HOLDS_MS)
        .map(Map.Entry::getKey)
        .toList();
  }

  private void note(ConsumerRecord<byte[], byte[]> record) {
    String key = record.key() == null ? "" : new String(record.key(), UTF_8);
    if (record.value() == null) {
      latest.remove(key);
    } else {
      latest.put(key, record);
    }
  }

  private static <T> @Nullable T decode(ConsumerRecord<byte[], byte[]> record, Class<T> type) {
    try {
      return Tagged.read(new In(record.value()), type);
    } catch (MalformedException e) {
      LOG.warn("Skipped offset {} of {}: {}", record.offset(), record.topic(), e.getMessage());
      return null;
    } catch (NewerFormatException e) {
      throw new SheafException(record.topic() + " needs a later release: " + e.getMessage(), e);
    }
  }
}
