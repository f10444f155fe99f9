package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Records.items;
import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.topics.BacklogTrimmer;
import dev.sheaf.streamapp.internal.topics.OptionalTopic;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What producers, operators and time can do to the service's topics and offsets. */
class TopicChangesIT {
  private final Sheaf sheaf = Sheaf.namespace(2);
  private final KafkaClients kafka = sheaf.kafka();
  private final Topics topics = sheaf.topics();
  private final Admin admin = sheaf.own(kafka.admin());

  @AfterEach
  void stop() {
    sheaf.close();
  }

  @Test
  void enqueuesOfAnAbortedTransactionAreNeverFolded() {
    sheaf.addInstance();
    try (Producer<byte[], byte[]> producer =
        Records.producer(sheaf, Map.of("transactional.id", topics.enqueue()))) {
      producer.initTransactions();
      for (int item = 1; item <= 4; item++) {
        producer.beginTransaction();
        kafka.await(producer.send(Records.enqueue(sheaf, 0, items("q", 100, List.of(item)))));
        if (item % 2 == 0) {
          producer.commitTransaction();
        } else {
          producer.abortTransaction();
        }
      }
    }

    assertThat(foldedUpTo(4)).containsExactly(2, 4);
  }

  @Test
  void enqueueTopicThatAProducerCreatedIsMendedAndGrownLater() {
    try (Producer<byte[], byte[]> producer = kafka.producer(Sheaf.PATIENCE)) {
      kafka.await(producer.send(Records.enqueue(sheaf, 0, items("q", 100, "[1]"))));
    }
    Service first = sheaf.addInstance().service();

    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, topics.enqueue());
    var config = kafka.await(admin.describeConfigs(List.of(topic)).all()).get(topic);
    assertThat(config.get("retention.ms").value()).isEqualTo("-1");
    assertThat(config.get("message.timestamp.type").value()).isEqualTo("LogAppendTime");
    assertThat(foldedUpTo(1)).containsExactly(1);

    first.close();
    grow(topics.enqueue(), 3);
    sheaf.addInstance();
    sheaf.produce(topics.enqueue(), 2, items("q", 100, "[2]").getBytes(StandardCharsets.UTF_8));
    assertThat(foldedUpTo(2)).containsExactly(1, 2);
  }

  @Test
  void chunkTopicIsUsedOnlyOnceItIsThereAndKeepsChunksSafe() {
    TopicSetup setup = new TopicSetup(kafka, admin);
    TopicPlan plan = new TopicPlan(setup.layout(1, Set.of()));
    OptionalTopic watching =
        new OptionalTopic(setup, setup, OptionalTopic.Feature.LARGE_PAYLOADS, plan, false);
    assertThat(watching.partitions()).isZero();

    // A broker's defaults would delete chunks after a week.
    sheaf.produce(topics.chunks(), 0, new byte[1]);
    watching.refresh();
    assertThat(watching.partitions()).isZero();

    assertThat(
            new OptionalTopic(setup, setup, OptionalTopic.Feature.LARGE_PAYLOADS, plan, true)
                .partitions())
        .isEqualTo(1);
    eventually()
        .untilAsserted(
            () -> {
              watching.refresh();
              assertThat(watching.partitions()).isEqualTo(1);
            });
  }

  @Test
  void grownTopicOfTheShardsIsRefusedWithARemedyThatWorks() {
    Service first = sheaf.addInstance().service();
    sheaf.produce(items("q", 100, "[1]"));
    foldedUpTo(1);
    first.close();
    // As if the router had passed this one on, and no shard had read it.
    sheaf.produce(items("q", 100, "[2]"));
    Map<TopicPartition, OffsetAndMetadata> past =
        Map.of(new TopicPartition(topics.enqueue(), 0), new OffsetAndMetadata(2));
    eventually()
        .ignoreException(SheafException.class)
        .untilAsserted(
            () -> kafka.await(admin.alterConsumerGroupOffsets(topics.service(), past).all()));
    grow(topics.routed(), 3);

    assertThatThrownBy(sheaf::addInstance)
        .isInstanceOf(SheafException.class)
        .hasMessageContaining(topics.routed() + " has 3 partitions and must have 2")
        .hasMessageContaining("delete the topic and the group " + topics.service());

    delete(topics.routed());
    loseOffsets();
    sheaf.addInstance();
    sheaf.produce(items("q", 100, "[3]"));
    assertThat(foldedUpTo(3)).containsExactly(1, 2, 3);
  }

  @Test
  void lostOffsetsFoldNothingTwiceAndANewTopicIsNoReplay() {
    Service first = sheaf.addInstance().service();
    sheaf.produce(Records.array(2, i -> items("q", 100, List.of(i + 1))));
    sheaf.produce(items("q", 100, "[3]"));
    foldedUpTo(3);
    first.close();
    loseOffsets();
    sheaf.produce(items("q", 100, "[4]"));
    Service second = sheaf.addInstance().service();
    assertThat(foldedUpTo(4)).containsExactly(1, 2, 3, 4);

    second.close();
    delete(topics.enqueue());
    Service third = sheaf.addInstance().service();
    produceAfresh(5);
    assertThat(foldedUpTo(5)).containsExactly(1, 2, 3, 4, 5);

    // The routed topic still holds what came from the topic that is gone.
    third.close();
    loseOffsets();
    sheaf.addInstance();
    produceAfresh(6);
    assertThat(foldedUpTo(6)).containsExactly(1, 2, 3, 4, 5, 6);
  }

  @Test
  void trimmingDeletesOnlyWhatHasBeenRead() {
    Service first = sheaf.addInstance().service();
    sheaf.produce(items("q", 100, "[1]"));
    foldedUpTo(1);
    first.close();
    sheaf.produce(items("q", 100, "[2]"));
    BacklogTrimmer backlog = new BacklogTrimmer(kafka, admin, new SimpleMeterRegistry());

    backlog.trim();
    assertThat(firstOffset()).isZero();
    backlog.trim();
    backlog.trim();
    assertThat(firstOffset()).isEqualTo(1);

    // What the trim was about to delete is now an unread record of a new topic.
    delete(topics.enqueue());
    kafka.await(admin.createTopics(List.of(new NewTopic(topics.enqueue(), 2, (short) 1))).all());
    produceAfresh(3);
    backlog.trim();
    backlog.trim();
    assertThat(firstOffset()).isZero();
  }

  @Test
  void trimThatKafkaRefusesIsCounted() {
    Service first = sheaf.addInstance().service();
    sheaf.produce(items("q", 100, "[1]"));
    foldedUpTo(1);
    first.close();
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    BacklogTrimmer backlog = new BacklogTrimmer(kafka, admin, meters);
    backlog.trim();

    // Kafka deletes no records of a compacted topic.
    ConfigResource topic = new ConfigResource(ConfigResource.Type.TOPIC, topics.enqueue());
    AlterConfigOp compact =
        new AlterConfigOp(new ConfigEntry("cleanup.policy", "compact"), AlterConfigOp.OpType.SET);
    kafka.await(admin.incrementalAlterConfigs(Map.of(topic, List.of(compact))).all());

    eventually()
        .untilAsserted(() -> assertThatThrownBy(backlog::trim).isInstanceOf(SheafException.class));
    assertThat(meters.get("sheaf.trim.failures").counter().count()).isEqualTo(1);
  }

  /** The items of all batches, once the last one that was sent is among them. */
  private List<Integer> foldedUpTo(int last) {
    try (Gateway gateway = new Gateway(sheaf.connection())) {
      JobQueries jobs = new JobQueries(gateway);
      return eventually()
          .until(
              () ->
                  jobs.list(JobFilter.ALL, null, false, 10, true).join().jobs().stream()
                      .flatMap(job -> Json.read(job.payload()).valueStream())
                      .map(JsonNode::asInt)
                      .toList(),
              items -> items.contains(last));
    }
  }

  /** With a producer that has not known an earlier topic of the same name. */
  private void produceAfresh(int item) {
    try (Producer<byte[], byte[]> producer = kafka.producer(Sheaf.PATIENCE)) {
      kafka.await(producer.send(Records.enqueue(sheaf, 0, items("q", 100, List.of(item)))));
    }
  }

  private void loseOffsets() {
    eventually()
        .ignoreException(SheafException.class)
        .untilAsserted(
            () -> kafka.await(admin.deleteConsumerGroups(List.of(topics.service())).all()));
  }

  private void grow(String topic, int partitions) {
    kafka.await(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
    eventually().until(() -> kafka.partitions(topic) == partitions);
  }

  private void delete(String topic) {
    kafka.await(admin.deleteTopics(List.of(topic)).all());
    eventually().until(() -> !kafka.await(admin.listTopics().names()).contains(topic));
  }

  private long firstOffset() {
    TopicPartition partition = new TopicPartition(topics.enqueue(), 0);
    return kafka
        .await(
            admin.listOffsets(Map.of(partition, OffsetSpec.earliest())).partitionResult(partition))
        .offset();
  }
}
