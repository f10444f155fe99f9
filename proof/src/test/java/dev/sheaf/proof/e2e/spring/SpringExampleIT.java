package dev.sheaf.proof.e2e.spring;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.proof.e2e.Artifacts;
import dev.sheaf.proof.e2e.Gate;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The starter as an application meets it: installed, on each line of Boot, and killed. */
class SpringExampleIT {
  private final HttpClient http = HttpClient.newHttpClient();

  @TempDir private Path outside;
  private Path jar;
  private Sheaf sheaf;
  private Database database;

  @ParameterizedTest
  @ValueSource(strings = {"3.5.16", "4.2.0"})
  void whatIsCommittedRunsOnceThroughTwoKillsAndLinksToItsRequests(String boot) throws Exception {
    try (Sheaf service = Sheaf.start(1)) {
      sheaf = service;
      database = service.own(Database.start());
      jar = ExampleBuild.on(boot, outside);
      List<String> requests = commitWhileKafkaIsDownAndDie(boot);
      sendAndDieBeforeTheDelete();

      Launched app = start(sheaf.connection().bootstrapServers());
      eventually().until(() -> database.rows() == 0);
      // Two jobs run in no set order.
      eventually().untilAsserted(() -> assertThat(app.out()).contains("one call for"));
      assertThat(call(app, "POST", "/follows/last").statusCode()).isEqualTo(200);
      eventually().untilAsserted(() -> assertThat(app.out()).containsPattern("call for .*last]"));
      assertThat(sheaf.metric("sheaf.enqueues", "outcome", "duplicate")).isEqualTo(3);
      assertThat(find(app, "one call for \\[(.*)]").flatMap(items -> Stream.of(items.split(", "))))
          .containsExactly("a", "b", "c", "last");
      eventually()
          .untilAsserted(
              () ->
                  assertThat(find(app, "span \\w+ of process default links to (.*)"))
                      .anySatisfy(links -> assertThat(links).contains(requests)));

      assertThat(get(app, "/actuator/health/sheaf"))
          .isEqualTo(
              Json.read(
                  """
                  {"status": "UP",
                   "details": {"worker": "running", "outbox": "running", "outboxRefused": 0}}
                  """));
      assertThat(get(app, "/actuator/metrics").get("names").toString())
          .contains("sheaf.worker.outcomes", "sheaf.outbox.sent");
      app.terminate().exitsWith(143);
      assertThat(app.out()).doesNotContain(" ERROR ");
    }
  }

  @Test
  void editorsAreToldEachSetting() throws IOException {
    try (ZipFile starter = new ZipFile(Artifacts.built("spring-boot-starter", ".jar").toFile())) {
      JsonNode metadata =
          Json.read(
              starter
                  .getInputStream(starter.getEntry("META-INF/spring-configuration-metadata.json"))
                  .readAllBytes());
      String manual = Files.readString(Launched.ROOT.resolve("docs/spring.md"));
      assertThat(metadata.get("properties"))
          .anyMatch(setting -> setting.get("name").asText().equals("sheaf.worker.concurrency"))
          .allSatisfy(
              setting -> {
                assertThat(setting.path("description").asText()).isNotEmpty();
                assertThat(manual).contains("`" + setting.get("name").asText() + "`");
              });
    }
  }

  /** Gives the spans of the three requests that commit. */
  private List<String> commitWhileKafkaIsDownAndDie(String boot) throws Exception {
    String spans = "span (\\w+) of http post /follows";
    try (Gate silent = new Gate();
        Launched app = start(silent.address())) {
      for (String user : List.of("a", "b", "c")) {
        assertThat(call(app, "POST", "/follows/" + user).statusCode()).isEqualTo(200);
      }
      eventually().untilAsserted(() -> assertThat(find(app, spans)).hasSize(3));
      List<String> requests = find(app, spans).toList();
      assertThat(call(app, "POST", "/follows/a").statusCode()).as("rolled back").isEqualTo(500);
      eventually()
          .untilAsserted(
              () ->
                  assertThat(get(app, "/actuator/health/sheaf").toString())
                      .contains("DOWN", "not connected"));
      assertThat(app.out()).contains("(v" + boot + ")");
      assertThat(database.rows()).isEqualTo(3);
      return requests;
    }
  }

  /** Locks on the rows hold up the relay's delete. With no worker, no run is cut short. */
  private void sendAndDieBeforeTheDelete() throws Exception {
    String blocked =
        "SELECT count(*) FROM pg_stat_activity"
            + " WHERE wait_event_type = 'Lock' AND query LIKE 'DELETE FROM sheaf_outbox%'";
    try (Connection holder = database.source().getConnection()) {
      holder.setAutoCommit(false);
      holder.createStatement().execute("SELECT id FROM sheaf_outbox FOR UPDATE");
      try (Launched unused =
          start(
              sheaf.connection().bootstrapServers(),
              "--sheaf.worker.enabled=false",
              "--spring.main.web-application-type=none",
              "--spring.main.keep-alive=true")) {
        eventually().until(() -> database.sql().queryForObject(blocked, Integer.class) == 1);
      }
    }
    eventually().until(() -> sheaf.metric("sheaf.enqueues") == 3);
    assertThat(database.rows()).isEqualTo(3);
  }

  /** Closing it is a {@code kill -9}. */
  private Launched start(String kafka, String... more) throws IOException {
    Stream<String> command =
        Stream.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-jar",
            jar.toString(),
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--spring.kafka.bootstrap-servers=" + kafka,
            "--spring.datasource.url=" + database.server().jdbcUrl(),
            "--sheaf.namespace=" + sheaf.connection().namespace(),
            "--management.endpoints.web.exposure.include=health,metrics",
            "--management.endpoint.health.show-details=always",
            "--management.tracing.sampling.probability=1",
            "--management.tracing.opentelemetry.export.schedule-delay=50ms",
            "--management.opentelemetry.tracing.export.schedule-delay=50ms");
    return sheaf.own(
        new Launched(outside, Map.of(), Stream.concat(command, Stream.of(more)).toList()));
  }

  private JsonNode get(Launched app, String path) throws Exception {
    return Json.read(call(app, "GET", path).body());
  }

  private HttpResponse<String> call(Launched app, String method, String path) throws Exception {
    eventually().untilAsserted(() -> assertThat(app.out()).contains("Started Follows"));
    String port = find(app, "Tomcat started on port (\\d+)").findFirst().orElseThrow();
    return http.send(
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .method(method, HttpRequest.BodyPublishers.noBody())
            .timeout(Sheaf.PATIENCE)
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static Stream<String> find(Launched app, String regex) throws IOException {
    return Pattern.compile(regex).matcher(app.out()).results().map(match -> match.group(1));
  }
}
