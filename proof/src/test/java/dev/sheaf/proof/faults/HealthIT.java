package dev.sheaf.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.Versioned;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.quota.ClientQuotaAlteration;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What a supervisor sees of an instance that cannot go on. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class HealthIT {
  private ProcessRig rig;
  private InstanceProcess choked;
  private InstanceProcess outdated;

  @BeforeAll
  void start() throws IOException {
    rig = new ProcessRig(Path.of("target", "faults", "health"), Setup.SHORT);
    rig.awaitUp(rig.startBroker(0));
    choked = rig.startInstance(rig.data("choked"), "--namespace=choked", "--shards=1");
    outdated = rig.startInstance(rig.data("outdated"), "--shards=1");
    rig.until("both instances are ready", () -> choked.isReady() && outdated.isReady());
  }

  @AfterAll
  void stop() throws IOException {
    rig.close();
  }

  /** Kafka answers all the while: only the stream thread's producer is held up, by a quota. */
  @Test
  void instanceThatMakesNoProgressIsHealthyButNotReady() throws Exception {
    ClientQuotaEntity producer =
        new ClientQuotaEntity(
            Map.of(ClientQuotaEntity.CLIENT_ID, "choked-StreamThread-1-producer"));
    ClientQuotaAlteration.Op trickle = new ClientQuotaAlteration.Op("producer_byte_rate", 1.0);
    try (Admin admin = new KafkaClients(rig.connection()).admin()) {
      admin
          .alterClientQuotas(List.of(new ClientQuotaAlteration(producer, List.of(trickle))))
          .all()
          .get();
    }

    rig.until(
        "the instance says that it makes no progress",
        () ->
            choked
                .get("/ready")
                .filter(
                    answer -> answer.statusCode() == 503 && answer.body().contains("no progress"))
                .isPresent());

    assertThat(choked.status("/health")).isEqualTo(200);
  }

  @Test
  void stateOfANewerFormatEndsTheProcessAtEachStart() throws Exception {
    outdated.process().terminate();
    KafkaClients kafka = new KafkaClients(rig.connection());
    try (Producer<byte[], byte[]> producer = kafka.producer(Duration.ofSeconds(30))) {
      byte[] counters = {(byte) (Versioned.STORE.current() + 1)};
      producer
          .send(
              new ProducerRecord<>(
                  TopicPlan.changelog(kafka.topics()), 0, new byte[] {'M'}, counters))
          .get();
    }

    assertStopsOnTheNewerFormat(rig.startInstance(outdated.stateDir()).process());
    assertStopsOnTheNewerFormat(rig.startInstance(outdated.stateDir()).process());
  }

  private static void assertStopsOnTheNewerFormat(Child instance) throws Exception {
    assertThat(instance.awaitExit()).isEqualTo(1);
    assertThat(instance.output().lines().filter(line -> line.startsWith("sheaf: ")))
        .singleElement()
        .asString()
        .contains(
            "the service has stopped",
            "format version " + (Versioned.STORE.current() + 1),
            "run the newer release");
  }
}
