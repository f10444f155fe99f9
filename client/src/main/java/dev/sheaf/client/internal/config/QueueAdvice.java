package dev.sheaf.client.internal.config;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Warns of the queues in some entries that no worker takes, or whose limits cannot hold. */
final class QueueAdvice {
  private static final int MOST_NAMED = 10;
  private static final Duration POLL = Duration.ofMillis(50);

  private final KafkaClients kafka;

  QueueAdvice(KafkaClients kafka) {
    this.kafka = kafka;
  }

  /** As in {@code queues "a", "b" and 3 more}. */
  static String named(String noun, Collection<String> names) {
    return noun
        + (names.size() == 1 ? " " : "s ")
        + names.stream().limit(MOST_NAMED).map(Json::quote).collect(Collectors.joining(", "))
        + (names.size() > MOST_NAMED ? " and " + (names.size() - MOST_NAMED) + " more" : "");
  }

  /** Never throws: what cannot be checked is a warning too. */
  List<String> on(List<ConfigEntry> entries) {
    Configuration named = Configuration.of(entries);
    Set<String> limited = new TreeSet<>(named.queues().keySet());
    Set<String> queues = new TreeSet<>(named.queuesNamed());
    if (queues.isEmpty()) {
      return List.of();
    }
    List<String> warnings = new ArrayList<>();
    try {
      Set<String> direct = directAmong(queues);
      queues.removeAll(direct);
      limited.retainAll(direct);
      if (!limited.isEmpty()) {
        warnings.add(
            "a direct queue takes no limits, so those of "
                + named("queue", limited)
                + " have no effect");
      }
    } catch (SheafException e) {
      warnings.add("could not check which queues are direct: " + e.getMessage());
    }
    try {
      removeTaken(queues);
      if (!queues.isEmpty()) {
        warnings.add("no worker takes " + named("queue", queues) + " at the moment");
      }
    } catch (KafkaException | SheafException e) {
      warnings.add("could not check which queues have workers: " + kafka.explain(e).getMessage());
    }
    return warnings;
  }

  /** A queue is direct exactly if it has a topic. */
  private Set<String> directAmong(Set<String> queues) {
    Map<String, String> byTopic =
        queues.stream().collect(Collectors.toMap(kafka.topics()::direct, queue -> queue));
    Set<String> direct = new HashSet<>();
    Admin admin = kafka.admin();
    try {
      admin
          .describeTopics(byTopic.keySet())
          .topicNameValues()
          .forEach(
              (topic, call) -> {
                try {
                  kafka.await(call, topic);
                  direct.add(requireNonNull(byTopic.get(topic)));
                } catch (SheafException e) {
                  if (!(e.getCause() instanceof UnknownTopicOrPartitionException
                      || e.getCause() instanceof InvalidTopicException)) {
                    throw e;
                  }
                }
              });
      return direct;
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  /** Goes by the fresh work requests, so it needs no service. */
  private void removeTaken(Set<String> queues) {
    TopicPartition leases = new TopicPartition(kafka.topics().leases(), 0);
    Supplier<Duration> timeLeft = kafka.countdown("work requests");
    try (KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(Map.of("fetch.max.wait.ms", 10), Map.of())) {
      consumer.assign(List.of(leases));
      Map<TopicPartition, Long> since =
          Map.of(leases, System.currentTimeMillis() - WorkRequest.STALE_MS);
      OffsetAndTimestamp fresh = consumer.offsetsForTimes(since, timeLeft.get()).get(leases);
      if (fresh != null) {
        long end = requireNonNull(consumer.endOffsets(List.of(leases), timeLeft.get()).get(leases));
        consumer.seek(leases, fresh.offset());
        while (!queues.isEmpty() && consumer.position(leases, timeLeft.get()) < end) {
          consumer.poll(POLL).forEach(record -> removeTaken(queues, record.value()));
        }
      }
    }
  }

  private static void removeTaken(Set<String> queues, byte @Nullable [] message) {
    WorkRequest request;
    try {
      request = WorkRequest.decode(message);
    } catch (MalformedException | NewerFormatException e) {
      return; // The dispatcher reports these.
    }
    if (request.slots() > 0 && request.queues().isEmpty()) {
      queues.clear();
    } else if (request.slots() > 0) {
      request.queues().forEach(queues::remove);
    }
  }
}
