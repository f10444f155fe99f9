package dev.sheaf.proof.e2e.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.proof.e2e.Sheaf;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConfigRoutesIT {
  @Test
  void documentsAndEntriesArePutReadAndDeleted() {
    try (Sheaf sheaf = Sheaf.start(1)) {
      Api api = new Api(sheaf, 0);
      byte[] yaml = "types:\n  t: {queue: first}\n".getBytes(UTF_8);
      // The content type is what curl sends unless it is told another.
      JsonNode applied =
          api.send(
                  "PUT",
                  "/config",
                  yaml,
                  Map.of("Content-Type", "application/x-www-form-urlencoded"))
              .is(200);
      assertThat(applied.at("/changes/0/after/queue").asText()).isEqualTo("first");
      assertThat(applied.at("/warnings/0").asText()).contains("no worker takes");
      assertThat(api.post("/jobs", "{'type':'t','payload':1}").is(201).get("queue").asText())
          .isEqualTo("first");

      String entry = "/config/queues/a%2Fb%20%C3%A9+";
      api.send("PUT", entry, "{\"concurrency\":2}").is(200);
      assertThat(api.get(entry).is(200)).hasToString("{\"concurrency\":2}");
      JsonNode whole = api.get("/config").is(200);
      assertThat(whole.get("queues").has("a/b é+")).isTrue();

      api.send("PUT", "/config/types/t", "queue: second").fails(400, "force=true");
      api.delete("/config/types/t").fails(400, "force=true");
      api.send("PUT", "/config", "queues: {good: {concurrency: 1}, bad: {concurrency: -1}}")
          .fails(400, "concurrency");
      api.send("PUT", "/config/kinds/t", "{}").fails(400, "kinds");
      api.send("PUT", "/config?prune=yes", "{}").fails(400, "prune");
      api.send("PUT", "/config?prune=true&force=true", "").fails(400, "empty");
      api.send("PUT", "/config", "#".repeat(5 << 20)).is(400);
      assertThat(
              api.send("PUT", "/config?prune=true&force=true&dry_run=true", "{}")
                  .is(200)
                  .get("changes"))
          .hasSize(2);
      assertThat(api.get("/config").is(200)).isEqualTo(whole);

      String source = "{topic: %s, start: latest, enqueue: .}";
      api.send("PUT", "/config/sources/s", source.formatted(sheaf.topics().results()))
          .fails(400, "is Sheaf's own");
      assertThat(api.get("/sources").is(200)).hasToString("{\"sources\":[]}");
      api.send("PUT", "/config/sources/s", source.formatted(sheaf.topics().dead())).is(200);
      String running =
          "{\"sources\":[{\"name\":\"s\",\"topic\":\"%s\",\"state\":\"running\",\"lag\":0,\"error\":null}]}";
      Sheaf.eventually()
          .untilAsserted(
              () ->
                  assertThat(api.get("/sources").is(200))
                      .hasToString(running.formatted(sheaf.topics().dead())));

      api.delete(entry).is(204);
      api.delete(entry).is(404);
      api.get(entry).is(404);
    }
  }

  @Test
  void configurationCannotOutgrowOneDocument() {
    try (Sheaf sheaf = Sheaf.start(1)) {
      Api api = new Api(sheaf, 0);
      String most =
          IntStream.range(0, 10_000)
              .mapToObj(n -> "  t" + n + ": {retry_limit: 1}\n")
              .collect(Collectors.joining("", "types:\n", ""));
      assertThat(api.send("PUT", "/config", most).is(200).get("changes")).hasSize(10_000);
      api.send("PUT", "/config/types/more", "retry_limit: 1").fails(400, "10001 entries");
      Sheaf.eventually().until(() -> sheaf.metric("sheaf.config.entries") == 10_000);
    }
  }
}
