package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Receipt;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.engine.internal.shard.state.Table;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A state directory that slept while Kafka forgot the deletions of its jobs. */
class StaleStateIT {
  @TempDir Path folder;

  private final Sheaf sheaf = Sheaf.namespace(1);
  private final List<String> ran = new CopyOnWriteArrayList<>();

  @AfterEach
  void stop() {
    sheaf.close();
  }

  @Test
  void completedJobsDoNotComeBackAfterAStopAKillOrAStandbysPromotion() throws Exception {
    Launched first = serve("stopped");
    List<Receipt> old =
        sheaf.submitAll(Stream.of("a", "b", "c").map(name -> Enqueue.of("t", name)));
    // Until then they are only in the journal.
    eventually().pollInterval(Duration.ofSeconds(1)).until(() -> changelogKnows(old.get(2)));
    first.terminate().exitsWith(0);
    for (String copy : List.of("killed", "standby")) {
      new Launched(folder, Map.of(), List.of("cp", "-R", "stopped", copy)).exitsWith(0);
    }
    Launched doomed = serve("killed");
    sheaf.submit(Enqueue.of("t", "d"));
    assertThat(doomed.err()).as("a sound copy is used").doesNotContain("Restoring shard");
    doomed.close();

    compactEagerly();
    Launched other = serve("other");
    sheaf.worker(worker -> worker.handleOthers(work -> ran.add(work.payload().asText())));
    eventually().until(() -> ran.containsAll(List.of("a", "b", "c", "d")));
    eventually()
        .pollInterval(Duration.ofMillis(500))
        .until(
            () -> {
              sheaf.submit(Enqueue.of("t", "filler"));
              return !changelogKnows(old.get(0));
            });

    Launched standby = serve("standby");
    other.terminate().exitsWith(0);
    standby.says("Restoring shard 0 from Kafka");
    runsOnlyNewJobs("after the promotion", standby);
    Launched stopped = serve("stopped");
    stopped.says("Restoring shard 0 from Kafka");
    runsOnlyNewJobs("after the stop", stopped);
    runsOnlyNewJobs("after the kill", serve("killed"));
  }

  private void runsOnlyNewJobs(String name, Launched service) throws Exception {
    sheaf.submit(Enqueue.of("t", name));
    eventually().until(() -> ran.contains(name));
    try (Gateway gateway = new Gateway(sheaf.connection())) {
      eventually().until(() -> new JobQueries(gateway).count(JobFilter.ALL).join() == 0);
    }
    assertThat(ran).containsOnlyOnce("a", "b", "c", "d");
    service.terminate().exitsWith(0);
  }

  private Launched serve(String stateDir) throws IOException {
    Launched service =
        sheaf.own(
            Launched.sheaf(
                folder,
                sheaf.environment(),
                "serve",
                "--shards=1",
                "--http-port=0",
                "--standby-replicas=1",
                "--state-dir=" + stateDir));
    service.says("Sheaf is ready");
    return service;
  }

  private void compactEagerly() {
    try (Admin admin = sheaf.kafka().admin()) {
      sheaf
          .kafka()
          .await(
              admin
                  .incrementalAlterConfigs(
                      Map.of(
                          new ConfigResource(ConfigResource.Type.BROKER, ""),
                          List.of(set("log.cleaner.backoff.ms", "500")),
                          new ConfigResource(
                              ConfigResource.Type.TOPIC, TopicPlan.changelog(sheaf.topics())),
                          List.of(
                              set("delete.retention.ms", "1000"),
                              set("segment.ms", "1000"),
                              set("min.cleanable.dirty.ratio", "0.01"))))
                  .all());
    }
  }

  /** Whether it still has the job's entry, or its tombstone. */
  private boolean changelogKnows(Receipt job) {
    byte[] key = Table.JOB.key(JobId.parse(job.id()).serial());
    TopicPartition changelog = new TopicPartition(TopicPlan.changelog(sheaf.topics()), 0);
    try (KafkaConsumer<byte[], byte[]> consumer =
        sheaf.kafka().consumer(Map.of("fetch.max.wait.ms", 20), Map.of())) {
      consumer.assign(List.of(changelog));
      long end = consumer.endOffsets(List.of(changelog)).get(changelog);
      while (consumer.position(changelog) < end) {
        if (consumer.poll(Duration.ofMillis(100)).records(changelog).stream()
            .anyMatch(record -> Arrays.equals(record.key(), key))) {
          return true;
        }
      }
      return false;
    }
  }

  private static AlterConfigOp set(String name, String value) {
    return new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
  }
}
