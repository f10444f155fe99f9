package dev.sheaf.proof.e2e.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Finds, patches and resets. Each test starts with an empty service. */
class MendRoutesIT {
  private static Sheaf sheaf;
  private static Api api;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start();
    HttpSettings settings =
        new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false, null, null, true);
    api = new Api(sheaf, 0, settings, sheaf.connection());
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @BeforeEach
  void reset() {
    api.post("/reset").is(204);
  }

  @Test
  void itemIsFoundInItsBatchWhichIsMovedAndTaken() throws IOException {
    for (String device : List.of("d1", "d12", "d1234", "d123")) {
      api.post("/jobs", "{'type':'t','payload':['%s'],'batch':{'limit':2}}", device);
    }

    List<String> found = new ArrayList<>();
    JsonNode step = api.get("/jobs/search?contains=d123").is(200);
    found.addAll(step.findValuesAsText("id"));
    while (!step.get("cursor").isNull()) {
      step = api.get("/jobs/search?contains=d123&cursor=" + step.get("cursor").asText()).is(200);
      found.addAll(step.findValuesAsText("id"));
    }

    assertThat(step.get("scanned").asInt()).isEqualTo(2);
    assertThat(api.get("/jobs?contains=d123").is(200).findValuesAsText("id"))
        .hasSize(1)
        .isEqualTo(found);
    assertThat(patch("/jobs/" + found.get(0), "{'queue':'urgent'}").is(200).has("payload"))
        .isFalse();
    try (Api.Take take = api.take("queue=urgent")) {
      assertThat(take.next().get("payload")).hasToString("[\"d1234\",\"d123\"]");
      assertThat(patch("/jobs/" + found.get(0), "{'queue':'later'}").is(200).get("pending"))
          .hasToString("{\"queue\":\"later\"}");
    }
    Sheaf.eventually().until(() -> api.count("queue=later&status=ready") == 1);
  }

  @Test
  void patchThatAJobCannotTakeIsRefusedAloneAndSkippedInBulk() {
    String plain = "/jobs/" + api.enqueue("a", "");
    String ordered = "/jobs/" + api.enqueue("b", ",'order_key':'o'");
    api.enqueue("spared", "");

    patch(ordered, "{'queue':'c'}").fails(422, "order_key");
    patch(plain, "{'queue':null}").fails(422, "queue cannot be null");
    patch(plain, "{'priority':1}").fails(400, "max_latency");
    patch("/jobs/00000000000000", "{}").fails(404, "no job");
    patch("/jobs?priority=1", "{'queue':'c'}").fails(400, "priority");
    patch("/jobs?filter=nope", "{'queue':'c'}").fails(400, "filter is not valid jq");

    assertThat(patch("/jobs?queue=a,+b", "{'queue':'c'}").is(200)).hasToString("{\"patched\":1}");
    assertThat(api.count("queue=b+,+c")).isEqualTo(2);
    assertThat(api.count("queue=spared")).isOne();
  }

  @Test
  void resetDeletesJobsAndSchedulesOnlyWhereItIsAllowed() {
    api.enqueue("a", "");
    String entry = "{'name':'e','expression':'0 0 1 1 *','job':{'type':'t','payload':1}}";
    api.send("PUT", "/crons/g", ("{'entries':[" + entry + "]}").replace('\'', '"')).is(200);

    new Api(sheaf, 0).post("/reset").fails(403, "--http-allow-reset");
    assertThat(api.count("")).isOne();
    assertThat(api.get("/crons").is(200).get("crons")).hasSize(1);

    api.post("/reset").is(204);
    assertThat(api.count("")).isZero();
    assertThat(api.get("/crons").is(200).get("crons")).isEmpty();
  }

  @Test
  void takeStreamInAnUnknownFormatIsRefused() {
    JsonNode answer =
        api.send("GET", "/jobs/take", new byte[0], Map.of("Accept", "application/x-nonsense"))
            .is(406);

    assertThat(answer.toString()).contains("application/x-ndjson");
  }

  @Test
  void versionIsOneThatZizqsClientsTakeWhateverTheyAccept() {
    JsonNode answer =
        api.send("GET", "/version", new byte[0], Map.of("Accept", "application/x-unknown")).is(200);

    assertThat(answer.get("version").asText())
        .matches("0\\.\\d+\\.\\d+\\+sheaf\\.[-.0-9A-Za-z]+")
        .endsWith(answer.get("sheaf_version").asText());
  }

  private static Api.Answered patch(String target, String body) {
    return api.send("PATCH", target, body.replace('\'', '"'));
  }
}
