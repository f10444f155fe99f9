package dev.sheaf.streamapp.internal.chunks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.topics.Offsets;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Removes the chunks that no shard will ever remove: those of a producer that died midway, or of a
 * refused enqueue. A chunk is an orphan once every enqueue that could name it has been folded, and
 * no shard needs its payload. That stays true, so two sweepers at once do no harm.
 *
 * <p>It reads only chunks of that age, by which compaction has removed those of most jobs, and
 * keeps its place in a group's offsets. A payload that is in use is left to its shard. Each week it
 * starts over, for those that a shard could not remove or had only reason to doubt.
 */
public final class OrphanSweeper {
  private static final Pattern CHUNK_KEY = Pattern.compile("([^/]{1,64})/[0-9]{1,9}");
  private static final int KEYS_AT_ONCE = 1_000;
  private static final long START_OVER_MS = Duration.ofDays(7).toMillis();

  /** A read that gets nowhere for this long, as at an open transaction, is left for next time. */
  private static final long STUCK_NANOS = TimeUnit.SECONDS.toNanos(10);

  private final KafkaClients kafka;
  private final Offsets offsets;
  private final String group;
  private final Counter removed;

  public OrphanSweeper(Offsets offsets, MeterRegistry meters) {
    this.kafka = offsets.kafka();
    this.offsets = offsets;
    this.group = TopicPlan.sweeperGroup(kafka.topics());
    this.removed =
        Counter.builder("sheaf.orphan.chunks")
            .description("Chunks that a sweep removed because no job needed them")
            .register(meters);
  }

  /** No enqueue that is yet to be folded may name a chunk that is older than {@code before}. */
  public void sweep(List<TopicPartition> partitions, long before, long now) {
    String week = String.valueOf(now / START_OVER_MS);
    Map<TopicPartition, OffsetAndMetadata> places = offsets.committed(group);
    // The ends first: if no younger record is found after that, all before them are old.
    Map<TopicPartition, Long> ends = offsets.find(partitions, OffsetSpec.latest());
    Map<TopicPartition, Long> firstYoung =
        offsets.find(partitions, OffsetSpec.forTimestamp(before));
    for (TopicPartition partition : partitions) {
      long end = requireNonNull(ends.get(partition));
      long young = requireNonNull(firstYoung.get(partition));
      OffsetAndMetadata place = places.get(partition);
      boolean goesOn = place != null && week.equals(place.metadata()) && place.offset() <= end;
      long from = goesOn ? requireNonNull(place).offset() : 0;
      long to = young < 0 ? end : young;
      if (from < to) {
        sweep(partition, from, to, week);
      }
    }
  }

  private void sweep(TopicPartition partition, long from, long to, String week) {
    try (KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(Map.of("max.poll.records", 16, "fetch.max.wait.ms", 50), Map.of())) {
      consumer.assign(List.of(partition));
      consumer.seek(partition, from);
      long place = from;
      while (place < to) {
        Map<String, String> idsByKey = read(consumer, partition, to);
        long next = Math.min(to, consumer.position(partition));
        if (next == place) {
          return;
        }
        removeUnused(partition, idsByKey);
        place = next;
        kafka.await(
            offsets
                .admin()
                .alterConsumerGroupOffsets(
                    group, Map.of(partition, new OffsetAndMetadata(place, week)))
                .all());
      }
    } catch (KafkaException e) {
      throw kafka.explain(e);
    }
  }

  /** The next chunks before {@code to}. A record with any other form of key is left alone. */
  private static Map<String, String> read(
      KafkaConsumer<byte[], byte[]> consumer, TopicPartition partition, long to) {
    Map<String, String> idsByKey = new HashMap<>();
    long movedAt = System.nanoTime();
    long place = consumer.position(partition);
    while (place < to
        && idsByKey.size() < KEYS_AT_ONCE
        && System.nanoTime() - movedAt < STUCK_NANOS) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(200))) {
        Matcher key =
            CHUNK_KEY.matcher(record.key() == null ? "" : new String(record.key(), UTF_8));
        if (!key.matches() || !Topics.isPart(key.group(1))) {
          continue;
        }
        if (record.value() != null && record.offset() < to) {
          idsByKey.put(key.group(), key.group(1));
        } else {
          // It has a tombstone already, or has been written again.
          idsByKey.remove(key.group());
        }
      }
      if (consumer.position(partition) != place) {
        place = consumer.position(partition);
        movedAt = System.nanoTime();
      }
    }
    return idsByKey;
  }

  private void removeUnused(TopicPartition partition, Map<String, String> idsByKey) {
    if (idsByKey.isEmpty()) {
      return;
    }
    Command question = new Command.PayloadsInUse(idsByKey.values().stream().distinct().toList());
    try (Gateway gateway = new Gateway(kafka.connection())) {
      for (Answer answer : Channel.await(gateway.callAll(question))) {
        if (!(answer instanceof Answer.PayloadsInUse inUse)) {
          throw new SheafException("a shard did not say which payloads it needs: " + answer);
        }
        idsByKey.values().removeAll(Set.copyOf(inUse.ids()));
      }
    }
    Tombstones.write(kafka, partition, idsByKey.keySet());
    removed.increment(idsByKey.size());
  }
}
