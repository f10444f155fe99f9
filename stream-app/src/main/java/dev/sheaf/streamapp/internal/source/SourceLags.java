package dev.sheaf.streamapp.internal.source;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.SourceEntry;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsResult;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsSpec;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Asks Kafka how far each source is behind, with the same few requests for any number of them. */
final class SourceLags {
  private final KafkaClients kafka;
  private final Map<String, TopicDescription> topics = new HashMap<>();
  private final ListConsumerGroupOffsetsResult committed;
  private final ListOffsetsResult firsts;
  private final ListOffsetsResult ends;

  SourceLags(KafkaClients kafka, Admin admin, Collection<SourceEntry> sources) {
    this.kafka = kafka;
    committed =
        admin.listConsumerGroupOffsets(
            sources.stream()
                .collect(
                    Collectors.toMap(this::group, source -> new ListConsumerGroupOffsetsSpec())));
    admin
        .describeTopics(sources.stream().map(SourceEntry::topic).distinct().toList())
        .topicNameValues()
        .forEach((name, call) -> answer(call).ifPresent(topic -> topics.put(name, topic)));
    firsts = admin.listOffsets(everyPartition(OffsetSpec.earliest()));
    ends =
        admin.listOffsets(
            everyPartition(OffsetSpec.latest()),
            new ListOffsetsOptions(IsolationLevel.READ_COMMITTED));
  }

  static List<TopicPartition> partitions(TopicDescription topic) {
    return topic.partitions().stream()
        .map(each -> new TopicPartition(topic.name(), each.partition()))
        .toList();
  }

  /** Null if its topic is missing, or Kafka does not tell this user. */
  @Nullable Long of(SourceEntry source, StartNote start) {
    TopicDescription topic = topics.get(source.topic());
    if (topic == null) {
      return null;
    }
    try {
      Map<TopicPartition, OffsetAndMetadata> read =
          kafka.await(committed.partitionsToOffsetAndMetadata(group(source)));
      long lag = 0;
      for (TopicPartition partition : partitions(topic)) {
        long next =
            start.position(topic.topicId().toString(), partition.partition(), read.get(partition));
        long first = kafka.await(firsts.partitionResult(partition)).offset();
        long end = kafka.await(ends.partitionResult(partition)).offset();
        lag += Math.max(0, end - Math.max(first, next));
      }
      return lag;
    } catch (SheafException unknown) {
      return null;
    }
  }

  private String group(SourceEntry source) {
    return kafka.topics().sourceGroup(source.name());
  }

  private Map<TopicPartition, OffsetSpec> everyPartition(OffsetSpec which) {
    return topics.values().stream()
        .flatMap(topic -> partitions(topic).stream())
        .collect(Collectors.toMap(partition -> partition, partition -> which));
  }

  private <T> Optional<T> answer(Future<T> call) {
    try {
      return Optional.of(kafka.await(call));
    } catch (SheafException missingOrDenied) {
      return Optional.empty();
    }
  }
}
