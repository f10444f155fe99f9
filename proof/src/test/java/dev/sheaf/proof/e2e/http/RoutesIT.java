package dev.sheaf.proof.e2e.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.query.Rejected;
import dev.sheaf.client.internal.query.RejectedLog;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Enqueues, reads and repairs. Each test has queues of its own in one service. */
class RoutesIT {
  private static final String PUSH =
      "{'type':'push','queue':'%s','payload':{'ids':[%s],'n':1.10},'batch':{'limit':10,'path':'.ids'}}";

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
  void openApiFileDescribesExactlyTheRoutes() {
    List<String> described = new ArrayList<>();
    OpenApi.FILE
        .get("paths")
        .forEachEntry(
            (path, item) ->
                item.forEachEntry(
                    (method, operation) -> {
                      List<String> parameters =
                          operation
                              .path("parameters")
                              .valueStream()
                              .map(OpenApi::resolve)
                              .filter(parameter -> parameter.get("in").asText().equals("query"))
                              .map(parameter -> parameter.get("name").asText())
                              .toList();
                      described.add(
                          signature(
                              new Route(
                                  method.toUpperCase(Locale.ROOT),
                                  path,
                                  operation.has("security")
                                      ? Route.Needs.NOTHING
                                      : Route.Needs.CHANGE,
                                  parameters,
                                  null)));
                    }));

    assertThat(api.server.routes())
        .filteredOn(route -> !route.path().equals("/") && !route.path().startsWith("/dashboard/"))
        .map(RoutesIT::signature)
        .containsExactlyInAnyOrderElementsOf(described);
    assertThat(OpenApi.FILE.findValues("$ref"))
        .allMatch(ref -> OpenApi.FILE.at(ref.asText().substring(1)).isObject());
    assertThat(api.get("/openapi.json").is(200)).isEqualTo(OpenApi.FILE);
    List.of("/health", "/ready", "/caught-up", "/version").forEach(path -> api.get(path).is(200));
  }

  @Test
  void receiptSaysWhetherAJobIsNewFoldedOrADuplicate() {
    JsonNode first = api.post("/jobs", PUSH, "fold", "18446744073709551617").is(201);
    JsonNode second = api.post("/jobs", PUSH, "fold", "2").is(200);
    String unique = "{'type':'t','queue':'fold','payload':null,'unique_key':'k'}";
    api.post("/jobs", unique).is(201);

    assertThat(second.get("folded").asBoolean()).isTrue();
    assertThat(second.get("id")).isEqualTo(first.get("id"));
    assertThat(second.has("payload")).isFalse();
    assertThat(api.post("/jobs", unique).is(200).get("duplicate").asBoolean()).isTrue();
    assertThat(api.get("/jobs/" + first.get("id").asText()).is(200).get("payload"))
        .hasToString("{\"ids\":[18446744073709551617,2],\"n\":1.10}");
  }

  @Test
  void refusalsHaveTheirStatus() {
    api.post("/jobs", "{'type':'t','payload':1,'priority':1}").fails(400, "max_latency");
    api.post("/jobs", "{'type':").fails(400, "not valid JSON");
    api.post("/jobs", "[]").fails(400, "must be an object");
    api.post("/jobs", "{'type':'t','payload':'%s'}", "x".repeat(32 << 20)).fails(413, "32 MiB");
    api.post("/jobs", "{'type':'t','payload':1,'batch':{'key':'k','when':'true','fold':'nope'}}")
        .fails(422, "batch.fold");
    api.get("/jobs/nonsense").fails(404, "no job");
    api.get("/jobs/000000000000zz").fails(404, "no job");
    api.delete("/jobs/00000000000000").fails(404, "no job");
    api.get("/jobs?limit=2001").fails(400, "1 to 2000");
    api.get("/jobs/take?queue=").fails(400, "leave it out");
    api.get("/jobs/take?prefetch=0").fails(400, "prefetch");
  }

  @Test
  void bulkIsValidatedWholeAndAnsweredInOrder() {
    String good = PUSH.formatted("bulk", "1");
    String badJq = "{'type':'t','payload':1,'batch':{'key':'k','when':'$new.x','fold':'1'}}";
    api.post("/jobs/bulk", "{'jobs':[" + good + ",{'type':'t'}]}").fails(400, "jobs[1]: payload");
    api.post("/jobs/bulk", "{'jobs':[" + good + "," + badJq + "]}")
        .fails(422, "jobs[1]: batch.when");

    JsonNode jobs =
        api.post("/jobs/bulk", "{'jobs':[" + good + "," + good + "]}").is(201).get("jobs");

    assertThat(jobs.findValuesAsText("folded")).containsExactly("false", "true");
    assertThat(jobs.get(1).get("items").asInt()).isEqualTo(2);
    api.post("/jobs/bulk", "{'jobs':[" + good + "]}").is(200);
    assertThat(api.post("/jobs/bulk", "{'jobs':[]}").is(200).get("jobs")).isEmpty();
  }

  @ParameterizedTest
  @EnumSource
  void largePayloadsComeBackWholeAndAreListedByTheirSize(Format format) {
    Map<String, String> headers = Map.of("Content-Type", format.type(), "Accept", format.type());
    ObjectNode enqueue = Json.object().put("type", "t").put("queue", "large" + format);
    ObjectNode payload = enqueue.putObject("payload").put("text", "é\n".repeat(300_000));
    IntStream.range(0, 100_000).forEach(payload.putArray("numbers")::add);
    ObjectNode bulk = Json.object();
    bulk.putArray("jobs").add(enqueue.deepCopy().put("payload", 1)).add(enqueue);

    for (JsonNode receipt :
        List.of(
            api.send("POST", "/jobs", format.write(enqueue), headers).is(201),
            api.send("POST", "/jobs/bulk", format.write(bulk), headers).is(201).at("/jobs/1"))) {
      JsonNode job =
          api.send("GET", "/jobs/" + receipt.get("id").asText(), new byte[0], headers).is(200);
      assertThat(payload.equals(job.get("payload"))).isTrue();
    }
    JsonNode listed = api.get("/jobs?queue=large" + format).is(200);
    int bytes = Json.bytes(payload).length;
    assertThat(listed.findValues("payload_bytes"))
        .map(JsonNode::asInt)
        .containsExactly(bytes, bytes);
    assertThat(listed.findValuesAsText("payload")).containsExactly("1");

    bulk.withArrayProperty("jobs").add(7);
    api.send("POST", "/jobs/bulk", format.write(bulk), headers)
        .fails(400, "jobs[2]: an enqueue must be");
    api.send("POST", "/jobs/bulk", format.write(bulk.put("job", 1)), headers)
        .fails(400, "unknown field");
  }

  @Test
  void jobWhoseChunksAreLostCanStillBeRead() {
    PayloadRef ref =
        new PayloadRef("lost", 0, List.of(0L), 9, "0".repeat(64), System.currentTimeMillis(), 1);
    Producer<byte[], byte[]> producer = sheaf.own(sheaf.kafka().producer(Sheaf.PATIENCE));
    sheaf
        .kafka()
        .await(producer.send(new ProducerRecord<>(sheaf.topics().chunks(), 0, new byte[1], null)));
    JsonNode receipt =
        api.post("/jobs", "{'type':'t','queue':'lost','payload_ref':%s}", ref.toJson()).is(201);

    JsonNode job = api.get("/jobs/" + receipt.get("id").asText()).is(200);
    assertThat(job.get("payload_bytes").asInt()).isEqualTo(9);
    assertThat(job.get("payload_error").asText()).contains("missing");
  }

  @Test
  void requestThatIsSentAgainWithItsIdempotencyKeyAddsNothing() {
    String one = PUSH.formatted("resent", "1").replace('\'', '"');
    byte[] bulk = ("{\"jobs\":[" + one + "," + one + "]}").getBytes(StandardCharsets.UTF_8);
    byte[] single = one.getBytes(StandardCharsets.UTF_8);

    String id =
        api.send("POST", "/jobs", single, Map.of("Idempotency-Key", "a"))
            .is(201)
            .get("id")
            .asText();
    assertThat(
            api.send("POST", "/jobs", single, Map.of("Idempotency-Key", "\"a\""))
                .is(200)
                .get("duplicate")
                .asBoolean())
        .isTrue();
    for (String duplicate : List.of("false", "true")) {
      assertThat(
              api.send("POST", "/jobs/bulk", bulk, Map.of("Idempotency-Key", "b"))
                  .is(200)
                  .findValuesAsText("duplicate"))
          .containsExactly(duplicate, duplicate);
    }
    assertThat(api.get("/jobs/" + id).is(200).at("/payload/ids")).hasToString("[1,1,1]");
  }

  @Test
  void jobShowsItsBatchOptions() {
    JsonNode receipt =
        api.post(
                "/jobs",
                "{'type':'t','queue':'options','payload':[{'id':1}],'batch':{'limit':9,'dedup_by':'.id','quiet':'10s','max_delay':'1m','min_interval':'30s'}}")
            .is(201);
    assertThat(receipt.get("batch").toString())
        .contains("\"dedup_by\":\".id\"", "\"quiet\":\"10s\"", "\"min_interval\":\"30s\"");
  }

  @Test
  void misspeltOrEmptyFilterDeletesNothing() {
    String id = api.enqueue("x", "");
    api.enqueue("x", "");
    api.enqueue("y", "");

    api.delete("/jobs?qeueu=x").fails(400, "did you mean \"queue\"");
    api.send("DELETE", "/jobs", "{\"queue\":\"x\"}").fails(400, "filters go in the query");
    for (String filter : List.of("queue=", "id=nonsense", "status=,", "queue=x&type=other")) {
      assertThat(api.delete("/jobs?" + filter).is(200).get("deleted").asInt()).isZero();
    }
    assertThat(api.count("queue=x,y&status=ready")).isEqualTo(3);

    api.delete("/jobs/" + id).is(204);
    assertThat(api.delete("/jobs?queue=x").is(200).get("deleted").asInt()).isOne();
    assertThat(api.count("queue=x,y")).isOne();
  }

  @Test
  void linksLeadForwardAndBackWithTheirFilters() {
    List<String> ids = Stream.generate(() -> api.enqueue("a&b é", "")).limit(5).sorted().toList();

    JsonNode first = api.get("/jobs?limit=2&queue=a%26b+%C3%A9").is(200);
    JsonNode second = follow(first, "next");
    JsonNode last = follow(second, "next");

    assertThat(first.at("/pages/prev").isNull()).isTrue();
    assertThat(second.findValuesAsText("id")).isEqualTo(ids.subList(2, 4));
    assertThat(follow(second, "self")).isEqualTo(second);
    assertThat(follow(second, "prev").findValuesAsText("id"))
        .containsExactly(ids.get(1), ids.get(0));
    assertThat(last.findValuesAsText("id")).containsExactly(ids.get(4));
    assertThat(last.at("/pages/next").isNull()).isTrue();
  }

  @Test
  void failuresAreKeptAndDeadJobsCanBeRetried() throws IOException {
    String job = "/jobs/" + api.enqueue("fail", ",'retry_limit':1,'backoff':{'base_ms':600000}");
    try (Api.Take take = api.take("queue=fail")) {
      take.next();
      api.post(job + "/retry").fails(409, "in_flight");
      JsonNode failed =
          api.post(job + "/failure", "{'message':'one','error_type':'E','backtrace':'b'}").is(200);
      assertThat(failed.get("status").asText()).isEqualTo("scheduled");
      api.post(job + "/failure", "{'message':'again'}").fails(404, "not in flight");
      api.post(job + "/retry").is(200);
      take.next();
      assertThat(api.post(job + "/failure", "{'message':'two'}").is(200).get("status").asText())
          .isEqualTo("dead");

      JsonNode newest = api.get(job + "/errors?order=desc&limit=1").is(200);
      assertThat(newest.findValuesAsText("message")).containsExactly("two");
      assertThat(follow(newest, "next").findValuesAsText("message")).containsExactly("one");
      assertThat(api.get(job + "/errors/1").is(200).get("error_type").asText()).isEqualTo("E");
      api.get(job + "/errors/3").is(404);

      assertThat(api.post("/jobs/retry?queue=fail&status=dead").is(200).get("retried").asInt())
          .isOne();
      assertThat(take.next().get("attempts").asInt()).isZero();
    }
  }

  @Test
  void itemsAreJudgedUnderTheToken() throws IOException {
    String job =
        "/jobs/" + api.post("/jobs", PUSH, "items", "10,11,12,13").is(201).get("id").asText();
    String verdicts =
        "{'token':%s,'message':'m','retry_items':[1,%d],'reject_items':[{'index':2,'reason':'bad'}],'snooze':0}";
    try (Api.Take take = api.take("queue=items")) {
      JsonNode token = take.next().get("token");
      api.post(job + "/failure", verdicts, token, 4).fails(422, "no item 4");
      api.post(job + "/failure", verdicts, token, 3).is(200);

      JsonNode again = take.next();
      assertThat(again.at("/payload/ids")).hasToString("[11,13]");
      assertThat(again.get("attempts").asInt()).isZero();
      api.post(job + "/success", "{'token':%s}", token).fails(404, "token");
      JsonNode done =
          api.post(
                  job + "/failure",
                  "{'token':%s,'message':'late','reject_items':[0]}",
                  again.get("token"))
              .is(200);
      assertThat(done.get("status").asText()).isEqualTo("completed");
    }

    JsonNode dead = api.get("/jobs?queue=items").is(200).get("jobs");
    assertThat(dead.findValues("ids")).map(JsonNode::toString).containsExactly("[12]", "[11]");
    assertThat(dead.findValues("reasons"))
        .map(reasons -> reasons.get(0).asText())
        .containsExactly("bad", "late");
  }

  @Test
  void bulkSuccessCompletesWhatIsInFlightAndNamesTheRest() throws IOException {
    String a = api.enqueue("acks", "");
    String b = api.enqueue("acks", "");
    try (Api.Take take = api.take("queue=acks&prefetch=2")) {
      take.next();
      take.next();

      api.post("/jobs/success", "{'ids':['%s','%s']}", a, a).is(204);
      JsonNode partly = api.post("/jobs/success", "{'ids':['%s','?','%s']}", a, b).is(422);

      assertThat(partly.get("not_found")).map(JsonNode::asText).containsExactly(a, "?");
      assertThat(api.count("queue=acks")).isZero();
    }
  }

  @Test
  void bulkSuccessWithTheTokenOfAnEndedLeaseChangesNothing() throws IOException {
    String id = api.enqueue("fenced", "");
    String entry = "{'id':'" + id + "','token':%s}";
    try (Api.Take take = api.take("queue=fenced")) {
      JsonNode ended = take.next().get("token");
      api.post("/jobs/" + id + "/failure", "{'snooze':'0s'}").is(200);
      JsonNode current = take.next().get("token");

      JsonNode late = api.post("/jobs/success", "{'jobs':[" + entry + "]}", ended).is(422);
      assertThat(late.get("not_found")).map(JsonNode::asText).containsExactly(id);
      assertThat(api.count("queue=fenced&status=in_flight")).isOne();

      api.post("/jobs/success", "{'jobs':[" + entry + "," + entry + "]}", ended, current).is(204);
      assertThat(api.count("queue=fenced")).isZero();
    }
  }

  @Test
  void pausedQueueHandsNothingOut() throws IOException {
    api.post("/queues/a%2Fb/pause").is(204);
    api.post("/queues/a*/pause").fails(400, "may not hold");
    String held = api.enqueue("a/b", "");
    String free = api.enqueue("free", "");
    JsonNode queues = api.get("/queues").is(200);
    assertThat(queues.get("queues")).map(JsonNode::asText).contains("a/b", "free");
    assertThat(queues.get("paused")).map(JsonNode::asText).containsExactly("a/b");

    try (Api.Take take = api.take("queue=a/b,free&prefetch=2")) {
      assertThat(take.next().get("id").asText()).isEqualTo(free);
      assertThat(api.count("queue=a/b&status=ready")).isOne();
      api.post("/queues/a%2Fb/resume").is(204);
      assertThat(take.next().get("id").asText()).isEqualTo(held);
    }
  }

  @Test
  void rejectedLogGivesTheNewestCommittedRecords() {
    String topic = sheaf.topics().rejected();
    RejectedLog log = new RejectedLog(sheaf.kafka());
    Map<String, Object> config =
        sheaf.kafka().config(Map.of(), Map.of("transactional.id", topic, "linger.ms", 0));
    try (Producer<byte[], byte[]> producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
      for (String error : List.of("old", "new", "aborted")) {
        producer.beginTransaction();
        for (int i = 0; i < 40; i++) {
          producer.send(
              new ProducerRecord<>(
                  topic, 0, null, Json.bytes(Json.object().put("error", error + i))));
        }
        producer.flush();
        if (error.equals("aborted")) {
          producer.abortTransaction();
        } else {
          producer.commitTransaction();
        }
      }
    }
    sheaf.produce(topic, 0, new byte[] {-1});
    Sheaf.eventually()
        .until(
            () ->
                log.newest(1).records().stream()
                    .anyMatch(last -> last.error().contains("not written by Sheaf")));

    RejectedLog.Newest newest = log.newest(42);

    assertThat(newest.more()).isTrue();
    assertThat(newest.records())
        .map(Rejected::error)
        .hasSize(42)
        .containsSequence("new1", "new0", "old39")
        .endsWith("old39");
    assertThat(log.newest(1_000).more()).isFalse();
  }

  private static JsonNode follow(JsonNode page, String link) {
    return api.get(page.at("/pages/" + link).asText()).is(200);
  }

  private static String signature(Route route) {
    return route.method()
        + " "
        + route.path()
        + new TreeSet<>(route.parameters())
        + (route.open() ? " open" : "");
  }
}
