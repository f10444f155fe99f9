package dev.sheaf.streamapp.internal.topics;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** Asks Kafka where partitions begin and end, and how far a group has read them. */
public record Offsets(KafkaClients kafka, Admin admin) {
  public Map<TopicPartition, OffsetAndMetadata> committed(String group) {
    Map<TopicPartition, OffsetAndMetadata> offsets =
        new HashMap<>(
            kafka.await(admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata()));
    offsets.values().removeIf(Objects::isNull);
    return offsets;
  }

  /** The latest is a partition's very end, past any open transaction. -1 stands for none. */
  public Map<TopicPartition, Long> find(Collection<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, OffsetSpec> request =
        partitions.stream().collect(Collectors.toMap(partition -> partition, partition -> which));
    return kafka.await(admin.listOffsets(request).all()).entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, found -> found.getValue().offset()));
  }

  /** What the service has not committed of each partition of these topics. */
  Map<TopicPartition, UnreadRecords.Range> uncommitted(List<String> topics) {
    Map<TopicPartition, OffsetAndMetadata> read = committed(kafka.topics().service());
    List<TopicPartition> partitions =
        new TopicSetup(kafka, admin)
            .describe(topics).values().stream()
                .flatMap(
                    topic ->
                        topic.partitions().stream()
                            .map(part -> new TopicPartition(topic.name(), part.partition())))
                .toList();
    Map<TopicPartition, Long> starts = find(partitions, OffsetSpec.earliest());
    Map<TopicPartition, UnreadRecords.Range> ranges = new HashMap<>();
    find(partitions, OffsetSpec.latest())
        .forEach(
            (partition, end) -> {
              OffsetAndMetadata next = read.get(partition);
              long from =
                  Math.max(requireNonNull(starts.get(partition)), next == null ? 0 : next.offset());
              ranges.put(partition, new UnreadRecords.Range(from, end));
            });
    return ranges;
  }
}
