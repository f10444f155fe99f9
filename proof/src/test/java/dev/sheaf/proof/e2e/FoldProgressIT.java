package dev.sheaf.proof.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.streamapp.internal.topics.FoldProgress;
import dev.sheaf.streamapp.internal.topics.Offsets;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** No service runs: the test commits offsets in its name, and so decides how far it is. */
class FoldProgressIT {
  private final Sheaf sheaf = Sheaf.namespace(1);
  private final KafkaClients kafka = sheaf.kafka();
  private final Admin admin = sheaf.own(kafka.admin());
  private final FoldProgress progress = new FoldProgress(new Offsets(kafka, admin), Duration.ZERO);
  private final String enqueue = sheaf.topics().enqueue();
  private final String routed = sheaf.topics().routed();

  @BeforeEach
  void createTopics() {
    TopicSetup setup = new TopicSetup(kafka, admin);
    assertThat(setup.check(new TopicPlan(setup.layout(1, Set.of())), true)).isEmpty();
  }

  @AfterEach
  void stop() {
    sheaf.close();
  }

  @Test
  void waitsForTheRouterAndThenTheShardButNotForWhatCameLater() {
    append(enqueue);
    long first = System.currentTimeMillis();
    assertThat(settled()).isZero();

    long second = System.currentTimeMillis();
    append(enqueue);
    append(routed);
    commit(enqueue, 1);
    assertThat(settled()).isZero();

    append(routed);
    commit(routed, 1);
    assertThat(settled()).isBetween(first, second);
  }

  @Test
  void openTransactionHoldsItBackAndAnAbortedOneDoesNot() {
    try (Producer<byte[], byte[]> producer =
        Records.producer(sheaf, Map.of("transactional.id", enqueue))) {
      producer.initTransactions();
      producer.beginTransaction();
      kafka.await(producer.send(Records.enqueue(sheaf, 0, "{}")));
      progress.advance();
      progress.advance();
      assertThat(progress.foldedUpTo()).isZero();
      producer.abortTransaction();
    }
    long aborted = System.currentTimeMillis();
    Sheaf.eventually().until(() -> settled() >= aborted);
  }

  private long settled() {
    for (int i = 0; i < 4; i++) {
      progress.advance();
    }
    return progress.foldedUpTo();
  }

  private void append(String topic) {
    sheaf.produce(topic, 0, new byte[1]);
  }

  private void commit(String topic, long offset) {
    kafka.await(
        admin
            .alterConsumerGroupOffsets(
                sheaf.topics().service(),
                Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(offset)))
            .all());
  }
}
