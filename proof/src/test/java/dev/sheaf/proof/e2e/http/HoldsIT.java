package dev.sheaf.proof.e2e.http;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.Ran;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.WaitingFor;
import dev.sheaf.proof.e2e.Sheaf;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** How users throttle, and see what holds work. Each test has its own queue. */
class HoldsIT {
  private static Sheaf sheaf;
  private static Api api;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start();
    api = new Api(sheaf, 0);
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @Test
  void javaHandlerThrottlesItsQueueAfterItsVerdictsUntilItIsResumed() {
    BatchKind<JsonNode, Integer> kind =
        JobKind.of("t", JsonNode.class).queue("java").batch(".", Integer.class).limit(10);
    String fields = "'payload':[1,2,3],'batch':{'limit':10},'tenant':7";
    String id = sheaf.submit(enqueue("java", fields)).id();
    List<String> runs = new CopyOnWriteArrayList<>();
    SimpleMeterRegistry meters = new SimpleMeterRegistry();
    sheaf.worker(
        worker ->
            worker
                .pool("java")
                .meterRegistry(meters)
                .handle(
                    kind,
                    batch -> {
                      Job job = batch.job();
                      runs.add(job.tenant().orElse("") + batch.values() + job.attempts());
                      if (runs.size() == 1) {
                        batch.items().get(0).done();
                        batch.throttle(Duration.ofHours(2));
                        throw new IOException("429");
                      }
                    }));
    awaitWaiting(id, WaitingFor.THROTTLE);

    // In other shards too.
    sheaf
        .submitAll(
            IntStream.range(0, 8)
                .mapToObj(i -> enqueue("java", "'payload':[9],'tenant':'t" + i + "'")))
        .forEach(receipt -> awaitWaiting(receipt.id(), WaitingFor.THROTTLE));
    awaitGauge("java", "throttle", 1);
    assertThat(run("queues").out()).containsPattern("java +throttled for 1h");
    JsonNode hold = hold("java").orElseThrow();
    assertThat(hold.get("reason").asText()).isEqualTo("throttle");
    assertThat(hold.get("throttled_until").asLong()).isGreaterThan(System.currentTimeMillis());
    assertThat(meters.get("sheaf.worker.outcomes").tag("outcome", "throttled").counter().count())
        .isOne();

    assertThat(runs).hasSize(1);
    sheaf.client().resume("java");
    eventually().until(() -> api.count("queue=java") == 0);
    assertThat(runs).hasSize(10).containsOnlyOnce("7[1, 2, 3]0", "7[2, 3]0");
    awaitGauge("java", "throttle", 0);
    assertThat(hold("java")).isEmpty();
  }

  @Test
  void commandThrottlesOneTenantAndTheOthersGoOn() {
    String id = sheaf.submit(enqueue("shell", "'payload':1,'tenant':'a\\u001b[2J'")).id();
    String script =
        "grep -q '\"tenant\":\"a' && echo '{\"throttle_tenant\":\"1h\"}' > \"$SHEAF_OUTCOME\"; exit 0";
    String[] work = {"work", "--queues", "shell", "--max-jobs", "1", "--", "sh", "-c", script};
    Ran.of(sheaf.environment(), "", work).succeeded();
    awaitWaiting(id, WaitingFor.THROTTLE);
    assertThat(run("queues").out()).containsPattern("shell +held by a tenant's throttle ");
    assertThat(run("jobs list --queue shell").out())
        .containsPattern(" throttle +a\\\\u001b\\[2J\n");
    assertThat(run("jobs get " + id).out()).containsPattern("waiting_for +throttle\n");

    String other = sheaf.submit(enqueue("shell", "'payload':2,'tenant':'b'")).id();
    Ran.of(sheaf.environment(), "", work).succeeded();
    eventually().until(() -> sheaf.client().job(other).isEmpty());
    assertThat(run("queues tenants shell").out())
        .hasLineCount(2)
        .containsPattern("a\\\\u001b\\[2J +1 +1 +0 +1 +- +throttle\n");

    run("queues resume shell");
    awaitWaiting(id, WaitingFor.WORKER);
    assertThat(sheaf.client().job(id).orElseThrow().attempts()).isZero();
  }

  @Test
  void httpWorkerThrottlesAndGetsOnlyTheItemsThatItKept() throws IOException {
    String id =
        sheaf.submit(enqueue("http", "'payload':[1,2,3],'batch':{'limit':9},'tenant':'a'")).id();
    try (Api.Take take = api.take("queue=http")) {
      JsonNode taken = take.next();
      assertThat(taken.get("tenant").asText()).isEqualTo("a");
      String failure = "/jobs/" + id + "/failure";
      api.post(failure, "{'throttle':'1h','kill':true}").fails(400, "exclude each other");

      JsonNode back =
          api.post(failure, "{'throttle':'1h','retry_items':[2],'token':%s}", taken.get("token"))
              .is(200);
      assertThat(back.get("waiting_for").asText()).isEqualTo("throttle");
      api.post("/queues/http/pause").is(204);
      assertThat(hold("http").orElseThrow().get("reason").asText()).isEqualTo("pause");

      api.post("/queues/http/resume").is(204);
      JsonNode again = take.next();
      assertThat(again.get("payload") + " " + again.get("attempts")).isEqualTo("[3] 0");
    }
  }

  @Test
  void limitsOfAQueueAndOfATenantShowAsWhatHoldsIt() throws IOException {
    sheaf
        .client()
        .applyConfig(
            """
            queues:
              narrow: {concurrency: 1}
              paced: {per_tenant: {rate: {jobs: 1, per: 1h}}, tenants: {a: {weight: 3}}}
            """);
    for (String queue : List.of("narrow", "narrow", "paced", "paced")) {
      sheaf.submit(enqueue(queue, "'payload':1,'tenant':'a'"));
    }
    try (Api.Take unused = api.take("queue=narrow,paced&prefetch=4")) {
      awaitGauge("narrow", "concurrency", 1);
      awaitGauge("paced", "rate", 1);
      eventually()
          .untilAsserted(
              () ->
                  assertThat(run("queues").out())
                      .containsPattern("narrow +held by concurrency +1 +0 +1 ")
                      .containsPattern("paced +held by rate "));
      JsonNode tenant = api.get("/queues/paced/tenants").is(200).at("/tenants/0");
      assertThat(tenant.get("held").asText() + tenant.get("weight")).isEqualTo("rate3");
    }
  }

  @Test
  void listingHasTheLargestBacklogsOfAllShardsAndOneEntryForJobsWithNoTenant() {
    sheaf.submitAll(
        Stream.of(
                IntStream.range(100, 220).mapToObj(tenant -> "'tenant':" + tenant),
                Stream.generate(() -> "'tenant':{'path':'.account'}").limit(30),
                IntStream.range(0, 20).mapToObj(key -> "'order_key':'" + key + "'"))
            .flatMap(fields -> fields)
            .map(fields -> enqueue("many", "'payload':{'account':'big'}," + fields)));

    JsonNode tenants = api.get("/queues/many/tenants").is(200).get("tenants");
    assertThat(tenants)
        .map(tenant -> tenant.get("tenant") + " " + tenant.get("jobs"))
        .hasSize(100)
        .startsWith("\"big\" 30", "null 20", "\"100\" 1")
        .endsWith("\"197\" 1");
    assertThat(run("queues tenants many --json").jsonLines()).containsExactlyElementsOf(tenants);

    assertThat(api.get("/queues/absent/tenants").is(200).get("tenants")).isEmpty();
    api.get("/queues/a,b/tenants").fails(400, "may not hold");
    assertThat(Ran.of(sheaf.environment(), "", "queues", "tenants").exitedWith(2).err())
        .contains("name one queue");
  }

  private static Optional<JsonNode> hold(String queue) {
    return api.get("/queues")
        .is(200)
        .get("held")
        .valueStream()
        .filter(hold -> hold.get("queue").asText().equals(queue))
        .findAny();
  }

  private static void awaitWaiting(String id, WaitingFor reason) {
    eventually()
        .untilAsserted(
            () -> assertThat(sheaf.client().job(id).orElseThrow().waitingFor()).contains(reason));
  }

  private static void awaitGauge(String queue, String reason, int value) {
    eventually()
        .until(() -> sheaf.metric("sheaf.queue.held", "queue", queue, "reason", reason) == value);
  }

  private static Ran run(String arguments) {
    return Ran.of(sheaf.environment(), "", arguments.split(" ")).succeeded();
  }

  /** {@code fields} has single quotes for double ones. */
  private static Enqueue enqueue(String queue, String fields) {
    return Enqueue.fromJson(
        ("{'type':'t','queue':'" + queue + "'," + fields + "}").replace('\'', '"'));
  }
}
