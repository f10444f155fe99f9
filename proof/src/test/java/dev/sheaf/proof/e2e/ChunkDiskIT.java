package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Enqueue;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.streamapp.internal.chunks.SweepTimes;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import dev.sheaf.streamapp.internal.topics.TopicSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The chunk topic has one partition here, and its minutes are seconds. */
class ChunkDiskIT {
  private static final int MEGABYTE = 1_000_000;
  private static final String KEPT = "k".repeat(2 * MEGABYTE);

  private final Sheaf sheaf = Sheaf.namespace(2);
  private final KafkaClients kafka = sheaf.kafka();
  private final Admin admin = sheaf.own(kafka.admin());
  private final TopicPartition chunks = new TopicPartition(sheaf.topics().chunks(), 0);

  @AfterEach
  void stop() {
    System.clearProperty(SweepTimes.TEST_PROPERTY);
    sheaf.close();
  }

  @Test
  void diskOfAnOrphanAndOfACompletedJobIsFreedAroundALongLivedJob() {
    createTopics();
    // All before the service starts, so that each chunk is old enough while its enqueue is unread.
    sheaf.client().enqueue(Enqueue.of("t", "b".repeat(4 * MEGABYTE)).queue("brief")).join();
    sheaf.client().enqueue(Enqueue.of("t", KEPT).queue("kept")).join();
    Producer<byte[], byte[]> dying = sheaf.own(kafka.producer(Sheaf.PATIENCE));
    for (int n = 0; n < 4; n++) {
      byte[] key = PayloadRef.chunkKey("orphan", n);
      kafka.await(dying.send(new ProducerRecord<>(chunks.topic(), 0, key, new byte[MEGABYTE / 2])));
    }
    assertThat(megabytesOnDisk()).isEqualTo(8);

    System.setProperty(SweepTimes.TEST_PROPERTY, "0");
    sheaf.addInstance();
    eventually().until(this::megabytesOnDisk, size -> size == 6);
    assertThat(sheaf.metric("sheaf.orphan.chunks")).isEqualTo(4);

    sheaf.worker(worker -> worker.queues("brief").handleOthers(job -> {}));
    eventually().until(this::megabytesOnDisk, size -> size == 2);
    assertThat(sheaf.metric("sheaf.orphan.chunks")).as("the shard removed the job's").isEqualTo(4);

    CompletableFuture<String> read = new CompletableFuture<>();
    sheaf.worker(
        worker -> worker.queues("kept").handleOthers(job -> read.complete(job.payload().asText())));
    assertThat(read.thenApply(KEPT::equals)).succeedsWithin(Sheaf.PATIENCE).isEqualTo(true);
  }

  private void createTopics() {
    TopicSetup setup = new TopicSetup(kafka, admin);
    TopicPlan plan = new TopicPlan(setup.layout(2, Set.of()));
    assertThat(setup.check(plan, true)).isEmpty();
    Map<String, String> quick = new HashMap<>(plan.chunks().initial());
    quick.replace("segment.ms", "1000");
    quick.replace("max.compaction.lag.ms", "1500");
    assertThat(
            setup.checkOptional(
                new TopicSpec(chunks.topic(), 1, false, plan.chunks().required(), quick), true))
        .isEmpty();
    AlterConfigOp eager =
        new AlterConfigOp(
            new ConfigEntry("log.cleaner.backoff.ms", "500"), AlterConfigOp.OpType.SET);
    kafka.await(
        admin
            .incrementalAlterConfigs(
                Map.of(new ConfigResource(ConfigResource.Type.BROKER, ""), List.of(eager)))
            .all());
  }

  private long megabytesOnDisk() {
    int broker = kafka.await(admin.describeCluster().nodes()).iterator().next().id();
    return kafka
            .await(admin.describeLogDirs(List.of(broker)).allDescriptions())
            .get(broker)
            .values()
            .stream()
            .flatMap(directory -> Stream.ofNullable(directory.replicaInfos().get(chunks)))
            .mapToLong(replica -> replica.size())
            .sum()
        / MEGABYTE;
  }
}
