package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.sheaf.cli.internal.broker.EmbeddedBroker;
import dev.sheaf.client.Connection;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** A cluster that refuses most topic settings, as the providers' do. */
class ManagedKafkaIT {
  private static EmbeddedBroker broker;

  /** Allows what MSK Serverless documents. Like some providers, it does not say what it refuses. */
  public static final class Policy implements CreateTopicPolicy {
    private static final Set<String> ALLOWED =
        Set.of(
            "cleanup.policy",
            "compression.type",
            "max.message.bytes",
            "message.timestamp.difference.max.ms",
            "message.timestamp.type",
            "retention.bytes",
            "retention.ms");

    @Override
    public void validate(RequestMetadata request) {
      if (request.topic().startsWith("__")) {
        return; // Kafka's own topics.
      }
      boolean endlessDirectTopic =
          request.topic().contains(".direct.")
              && "-1".equals(request.configs().get("retention.ms"));
      if (endlessDirectTopic || !ALLOWED.containsAll(request.configs().keySet())) {
        throw new PolicyViolationException("not on this plan");
      }
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
  }

  @BeforeAll
  static void start() throws IOException {
    broker =
        EmbeddedBroker.start(
            Kafka.scratch("broker"),
            0,
            Map.of("create.topic.policy.class.name", Policy.class.getName()));
  }

  @AfterAll
  static void stop() {
    broker.close();
  }

  @Test
  void serviceRunsWithoutTheTuningThatIsRefusedAndSaysSo() {
    Logger log = (Logger) LoggerFactory.getLogger(TopicSetup.class);
    ListAppender<ILoggingEvent> said = new ListAppender<>();
    said.start();
    log.addAppender(said);
    Connection connection = connection("tuned");
    KafkaClients kafka = new KafkaClients(connection);
    try (Service service = serve(connection, Set.of());
        SheafClient client = SheafClient.connect(connection);
        Admin admin = kafka.admin()) {
      service.awaitReady(Sheaf.PATIENCE);
      assertThat(client.submit(Enqueue.of("t", 1))).succeedsWithin(Sheaf.PATIENCE);

      ConfigResource grants = new ConfigResource(ConfigResource.Type.TOPIC, "tuned.grants");
      var config = kafka.await(admin.describeConfigs(List.of(grants)).all()).get(grants);
      assertThat(config.get("retention.ms").value()).isEqualTo("600000");
    } finally {
      log.detachAppender(said);
    }
    assertThat(said.list)
        .extracting(ILoggingEvent::getFormattedMessage)
        .anyMatch(line -> line.matches("Kafka refuses segment.bytes=.*tuned.enqueue.*"))
        .anyMatch(line -> line.matches("Kafka refuses segment.ms=.*tuned.grants.*"))
        .anyMatch(line -> line.startsWith("Kafka refuses min.insync.replicas="))
        .noneMatch(line -> line.startsWith("Kafka refuses retention.ms"));
  }

  @Test
  void settingThatKeepsJobsIsNeverLeftOut() {
    assertThatThrownBy(() -> serve(connection("kept"), Set.of("exports")).close())
        .isInstanceOf(SheafException.class)
        .hasMessageContainingAll("kept.direct.exports", "retention.ms=-1", "not on this plan");
  }

  private static Connection connection(String namespace) {
    return Connection.to(broker.bootstrapServers()).namespace(namespace).timeout(Sheaf.PATIENCE);
  }

  private static Service serve(Connection connection, Set<String> directQueues) {
    return Service.start(
        new ServiceSettings(connection, Kafka.scratch("state"), 1, directQueues, true, 1, 0),
        new SimpleMeterRegistry());
  }
}
