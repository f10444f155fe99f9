package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Waits for calls about topics, of which one kind of failure is expected. */
record TopicCalls(KafkaClients kafka) {
  /** The calls' results by topic, without the topics that the broker does not know. */
  <K, T> Map<String, T> ofExisting(Map<K, KafkaFuture<T>> calls, Function<K, String> topic) {
    Map<String, T> found = new HashMap<>();
    calls.forEach(
        (key, call) ->
            unless(UnknownTopicOrPartitionException.class, topic.apply(key), call)
                .ifPresent(result -> found.put(topic.apply(key), result)));
    return found;
  }

  /** Waits for the call. Empty if it fails with the {@code expected} error. */
  <T> Optional<T> unless(
      Class<? extends KafkaException> expected, String topic, KafkaFuture<T> call) {
    try {
      return Optional.ofNullable(kafka.await(call, topic));
    } catch (SheafException e) {
      if (expected.isInstance(e.getCause())) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
