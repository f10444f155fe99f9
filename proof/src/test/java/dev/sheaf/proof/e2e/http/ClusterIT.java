package dev.sheaf.proof.e2e.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Any instance answers for every shard, or says that it cannot. */
class ClusterIT {
  private static Sheaf sheaf;
  private static List<Api> apis;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(4);
    sheaf.addInstance();
    Sheaf.eventually()
        .until(
            () -> sheaf.instance(0).service().isReady() && sheaf.instance(1).service().isReady());
    apis = List.of(new Api(sheaf, 0), new Api(sheaf, 1));
    Sheaf.eventually().until(() -> apis.get(0).get("/jobs/count").status() == 200);
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  /** With a prefetch of 1, each job arrives only if the one before freed the slot. */
  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void jobIsEnqueuedReadTakenAndAcknowledgedThroughAnyInstance(int taker) throws IOException {
    String queue = "via" + taker;
    try (Api.Take take = apis.get(taker).take("queue=" + queue)) {
      for (Api enqueuer : apis) {
        for (Api reader : apis) {
          for (Api acknowledger : apis) {
            String id = enqueuer.enqueue(queue, "");
            assertThat(reader.get("/jobs/" + id).is(200).get("queue").asText()).isEqualTo(queue);
            assertThat(take.next().get("id").asText()).isEqualTo(id);
            acknowledger.post("/jobs/" + id + "/success").is(204);
            reader.get("/jobs/" + id).is(404);
          }
        }
      }
      String last = apis.get(0).enqueue(queue, "");
      assertThat(take.next().get("id").asText()).isEqualTo(last);
    }
  }

  @Test
  void stoppingAnInstanceEndsItsStreamsAndHandsTheirJobsBack() throws IOException {
    Api leaving = new Api(sheaf, 1);
    String id = leaving.enqueue("leave", "");
    Api.Take first = leaving.take("queue=leave");
    first.next();

    leaving.server.close();

    assertThat(first.ended).succeedsWithin(Sheaf.PATIENCE);
    try (Api.Take second = apis.get(0).take("queue=leave")) {
      JsonNode job = second.next();
      assertThat(job.get("id").asText()).isEqualTo(id);
      assertThat(job.has("stalls")).isFalse();
    }
  }

  /** An open transaction in its partition keeps one shard from seeing any command. */
  @Test
  void countFailsWhileOneShardIsUnavailable() {
    Api api = apis.get(0);
    Api impatient =
        new Api(
            sheaf,
            1,
            new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false),
            sheaf.connection().timeout(Duration.ofSeconds(2)));
    String job = "{'type':'t','queue':'counted','payload':1,'unique_key':'%d'}";
    String jobs = IntStream.range(0, 40).mapToObj(job::formatted).collect(Collectors.joining(","));
    List<String> ids =
        api.post("/jobs/bulk", "{'jobs':[" + jobs + "]}").is(201).findValuesAsText("id");
    int shard = JobId.parse(ids.get(0)).shard();
    String elsewhere =
        ids.stream().filter(id -> JobId.parse(id).shard() != shard).findFirst().orElseThrow();
    String topic = sheaf.topics().commands();
    Map<String, Object> config = sheaf.kafka().config(Map.of(), Map.of("transactional.id", topic));

    try (Producer<byte[], byte[]> blocker =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      blocker.initTransactions();
      blocker.beginTransaction();
      sheaf.kafka().await(blocker.send(new ProducerRecord<>(topic, shard, null, new byte[0])));

      impatient.delete("/jobs/" + ids.get(0)).is(503);
      impatient.get("/jobs/count?queue=counted").fails(503, "did not answer");
      impatient.get("/jobs?queue=counted").is(503);
      api.get("/jobs/" + elsewhere).is(200);
      blocker.abortTransaction();
    }

    assertThat(api.count("queue=counted"))
        .as("the delete that timed out has no effect")
        .isEqualTo(40);
  }

  @Test
  void listingShowsEachOfAHundredThousandJobsOnceWhileFoldingGoesOn() {
    String record =
        "["
            + String.join(
                ",", Collections.nCopies(1_000, "{\"type\":\"t\",\"queue\":\"big\",\"payload\":1}"))
            + "]";
    IntStream.range(0, 100).forEach(i -> sheaf.produce(record));
    Sheaf.eventually()
        .pollInterval(Duration.ofMillis(200))
        .until(
            () -> apis.get(0).get("/jobs/count?queue=big").body().path("count").asInt() == 100_000);
    String contribution = "{'type':'t','queue':'beside','payload':[1],'batch':{'limit':1000}}";
    String batch = apis.get(0).post("/jobs", contribution).is(201).get("id").asText();

    List<String> ids = new ArrayList<>();
    int pages = 0;
    for (String next = "/jobs?queue=big&limit=2000"; next != null; pages++) {
      String target = next;
      Api reader = apis.get(pages % 2);
      CompletableFuture<JsonNode> page =
          CompletableFuture.supplyAsync(() -> reader.get(target).is(200));
      JsonNode receipt = apis.get(0).post("/jobs", contribution).is(200);
      assertThat(receipt.get("id").asText()).isEqualTo(batch);
      assertThat(receipt.get("items").asInt()).isEqualTo(pages + 2);
      ids.addAll(page.join().findValuesAsText("id"));
      next = page.join().at("/pages/next").textValue();
    }

    assertThat(pages).isEqualTo(50);
    assertThat(ids).hasSize(100_000).isSorted();
    assertThat(new HashSet<>(ids)).hasSize(100_000);
    assertThat(apis.get(1).count("queue=big&type=t")).isEqualTo(100_000);
    assertShardsPauseInALongScan();
  }

  /** A scan that finds nothing fills no page, and must still let the enqueues behind it through. */
  private static void assertShardsPauseInALongScan() {
    JobFilter nothing = new JobFilter(null, null, Set.of("no such type"), null);
    try (Gateway gateway = new Gateway(sheaf.connection())) {
      assertThat(gateway.callAll(new Command.ListJobs(nothing, 0, false, 50, false)).join())
          .map(Answer.Page.class::cast)
          .allMatch(slice -> slice.jobs().isEmpty())
          .anyMatch(slice -> slice.next() != Answer.FINISHED);
    }
  }
}
