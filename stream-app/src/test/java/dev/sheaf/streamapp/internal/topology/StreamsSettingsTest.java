package dev.sheaf.streamapp.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.apache.kafka.streams.errors.LogAndContinueProcessingExceptionHandler;
import org.apache.kafka.streams.processor.LogAndSkipOnInvalidTimestamp;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Looks at what Streams itself makes of the settings for each of its clients. */
class StreamsSettingsTest {
  @ParameterizedTest
  @ValueSource(strings = {"", "consumer.", "main.consumer."})
  void usersValueReplacesADefaultOfTheConsumer(String prefix) {
    for (String name :
        List.of(
            "session.timeout.ms",
            "heartbeat.interval.ms",
            "metadata.max.age.ms",
            "max.partition.fetch.bytes")) {
      assertThat(mainConsumer(config(Map.of(prefix + name, "45000")))).containsEntry(name, "45000");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "producer."})
  void usersValueReplacesADefaultOfTheProducer(String prefix) {
    for (String name : List.of("batch.size", "retry.backoff.ms")) {
      assertThat(config(Map.of(prefix + name, "77")).getProducerConfigs("c"))
          .containsEntry(name, "77");
    }
  }

  @Test
  void valueForOneClientLeavesTheDefaultOfAnother() {
    StreamsConfig config = config(Map.of("restore.consumer.max.partition.fetch.bytes", "9"));
    assertThat(mainConsumer(config)).containsEntry("max.partition.fetch.bytes", 262_144);
    assertThat(config.getRestoreConsumerConfigs("c"))
        .containsEntry("max.partition.fetch.bytes", "9");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "producer.", "consumer.", "main.consumer.", "restore.consumer.", "admin."})
  void noPrefixGetsPastWhatTheGuaranteesRestOn(String prefix) {
    Map<String, Object> users = new HashMap<>();
    Map.of(
            "acks", "0",
            "enable.idempotence", "false",
            "max.request.size", "10",
            "isolation.level", "read_uncommitted",
            "auto.offset.reset", "latest",
            "group.instance.id", "same-everywhere",
            "transactional.id", "mine",
            "bootstrap.servers", "localhost:2",
            "topic.cleanup.policy", "delete",
            "internal.throw.on.fetch.stable.offset.unsupported", "false")
        .forEach((name, value) -> users.put(prefix + name, value));

    assertThat(clients(config(users))).isEqualTo(clients(config(Map.of())));
  }

  @Test
  void streamsCannotBeToldToSkipRecords() {
    Map<String, Object> users =
        Map.of(
            "processing.exception.handler",
            LogAndContinueProcessingExceptionHandler.class,
            "deserialization.exception.handler",
            LogAndContinueExceptionHandler.class,
            "default.deserialization.exception.handler",
            LogAndContinueExceptionHandler.class,
            "production.exception.handler",
            "com.example.Skip",
            "default.production.exception.handler",
            "com.example.Skip",
            "default.timestamp.extractor",
            LogAndSkipOnInvalidTimestamp.class,
            "errors.dead.letter.queue.topic.name",
            "skipped",
            "processing.guarantee",
            "at_least_once");

    assertThat(config(users).values()).isEqualTo(config(Map.of()).values());
  }

  @Test
  void securityAndPlugInSettingsReachEveryClient() {
    Map<String, Object> users = Map.of("security.protocol", "SSL", "provider.region", "north");
    assertThat(clients(config(users)))
        .allSatisfy(client -> assertThat(client).containsAllEntriesOf(users));
  }

  @Test
  void onlyWhatWasOverruledIsNamed() {
    Map<String, Object> users =
        Map.of("acks", "all", "producer.acks", "1", "group.id", "g", "poll.ms", "9");
    assertThat(UserSettings.between(Map.of(), users, Map.of("producer.acks", "all")).ignored())
        .containsExactly("group.id", "producer.acks");
  }

  private static StreamsConfig config(Map<String, Object> users) {
    KafkaClients kafka = new KafkaClients(Connection.to("localhost:1").properties(users));
    return new StreamsConfig(StreamsSettings.of(kafka, Path.of("state"), 1, 0));
  }

  private static Map<String, Object> mainConsumer(StreamsConfig config) {
    return config.getMainConsumerConfigs("g", "c", 1);
  }

  private static List<Map<String, Object>> clients(StreamsConfig config) {
    return List.of(
        mainConsumer(config),
        config.getRestoreConsumerConfigs("c"),
        config.getProducerConfigs("c"),
        config.getAdminConfigs("c"));
  }
}
