package dev.sheaf.proof.e2e.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.proof.tls.Certified;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.HttpApi;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import dev.sheaf.streamapp.internal.http.call.Route;
import dev.sheaf.streamapp.internal.http.routes.StatusRoutes;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Walks every route of {@code sheaf serve} over TLS. What each caller may do is stated here, and
 * not taken from what the routes say of themselves.
 */
class AccessIT {
  private static final String READ_TOKEN = "only-looking";
  private static final Set<String> OPEN =
      Set.of("/", "/dashboard/assets/{name}", "/health", "/ready", "/caught-up", "/metrics");
  private static final Certified AUTHORITY = Certified.root("authority");

  @TempDir static Path directory;
  private static Sheaf sheaf;
  private static String url;
  private static List<Route> routes;
  private static Client owner;
  private static String jobId;

  private record Client(HttpClient http, String token) {
    Client(SSLContext tls, HttpClient.Version version, String token) {
      this(HttpClient.newBuilder().sslContext(tls).version(version).build(), token);
    }

    /** The caller closes the body, which may be a stream that never ends. */
    HttpResponse<InputStream> open(String method, String target, String body) {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url + target))
              .timeout(Sheaf.PATIENCE)
              .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
      if (token != null) {
        request.header("Authorization", "Bearer " + token);
      }
      HttpResponse<InputStream> response =
          http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofInputStream()).join();
      assertThat(response.version()).isEqualTo(http.version());
      return response;
    }

    JsonNode json(String method, String target, String body) throws IOException {
      HttpResponse<InputStream> response = open(method, target, body);
      try (InputStream in = response.body()) {
        JsonNode json = Json.read(in.readAllBytes());
        assertThat(response.statusCode()).as("%s: %s", target, json).isBetween(200, 201);
        return json;
      }
    }

    /** Each segment names something that exists. */
    int status(String method, Route route) throws IOException {
      String target =
          route
              .path()
              .replace("assets/{name}", "assets/app.js")
              .replace("{id}", jobId)
              .replace("{section}", "queues")
              .replaceAll("\\{\\w+}", "1");
      HttpResponse<InputStream> response = open(method, target, "");
      try (InputStream body = response.body()) {
        if (!isTake(route)) {
          body.readAllBytes();
        }
      }
      return response.statusCode();
    }
  }

  @BeforeAll
  static void start() throws Exception {
    Certified server = AUTHORITY.issue("server");
    Files.writeString(directory.resolve("tls.crt"), server.certificatePem());
    Files.writeString(directory.resolve("tls.key"), server.keyPem());
    Files.writeString(directory.resolve("clients.crt"), AUTHORITY.certificatePem());
    sheaf = Sheaf.namespace(1);
    Map<String, String> environment = new HashMap<>(sheaf.environment());
    environment.put("SHEAF_HTTP_READ_TOKEN", READ_TOKEN);
    String line =
        "serve --shards 1 --http-port 0 --http-tls-cert tls.crt --http-tls-key tls.key --http-client-ca clients.crt";
    url =
        sheaf
            .own(Launched.sheaf(directory, environment, line.split(" ")))
            .says("API at (https://[\\d.:]+)")
            .group(1);
    try (HttpApi twin =
        HttpApi.start(
            new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false),
            sheaf.connection(),
            new StatusRoutes(
                new PrometheusMeterRegistry(PrometheusConfig.DEFAULT),
                Optional::empty,
                Optional::empty))) {
      routes = twin.routes();
    }

    owner =
        new Client(AUTHORITY.trustedBy(AUTHORITY.issue("owner")), HttpClient.Version.HTTP_2, null);
    String job = "{'type':'t','queue':'1','payload':1}";
    jobId = owner.json("POST", "/jobs", job).get("id").asText();
    // A limit on the whole queue would hold it for a moment, which a snapshot could catch.
    owner.json("PUT", "/config/queues/1", "{'per_tenant':{'concurrency':1}}");
    owner.json(
        "PUT",
        "/crons/1",
        "{'entries':[{'name':'1','expression':'0 0 29 2 *','job':" + job + "}]}");
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @ParameterizedTest
  @EnumSource
  void clientWithNoCertificateOrTheReadTokenChangesNothing(HttpClient.Version version)
      throws Exception {
    SSLContext none = AUTHORITY.trustedBy(null);
    List<Client> strangers =
        List.of(
            new Client(none, version, null),
            new Client(none, version, "not-" + READ_TOKEN),
            new Client(AUTHORITY.trustedBy(Certified.root("other").issue("owner")), version, null));
    List<Client> readers =
        List.of(
            new Client(none, version, READ_TOKEN),
            new Client(AUTHORITY.trustedBy(AUTHORITY.issue("reader")), version, READ_TOKEN));
    List<JsonNode> before = state();
    assertThat(routes).anyMatch(AccessIT::isTake).anyMatch(route -> route.path().equals("/jobs"));

    for (Route route : routes) {
      boolean get = route.method().equals("GET");
      for (String method : get ? List.of("GET", "HEAD") : List.of(route.method())) {
        String call = method + " " + route.path();
        for (Client stranger : strangers) {
          assertThat(stranger.status(method, route))
              .as(call)
              .isEqualTo(get && OPEN.contains(route.path()) ? 200 : 401);
        }
        for (Client reader : readers) {
          if (get && !isTake(route)) {
            assertThat(reader.status(method, route)).as(call).isIn(200, 400, 404);
          } else {
            assertThat(reader.status(method, route)).as(call).isEqualTo(403);
          }
        }
      }
    }

    assertThat(state()).isEqualTo(before);
    assertThat(readers.get(0).json("GET", "/jobs/" + jobId, "").get("payload").asInt()).isOne();
    assertThat(readers.get(0).json("GET", "/access", "")).hasToString("{\"read_only\":true}");
  }

  @Test
  void clientWithACertificateTakesAndCompletesAJobOverHttp2() throws IOException {
    assertThat(owner.json("GET", "/access", "")).hasToString("{\"read_only\":false}");
    String id =
        owner.json("POST", "/jobs", "{'type':'t','queue':'own','payload':2}").get("id").asText();

    try (BufferedReader jobs =
        new BufferedReader(
            new InputStreamReader(
                owner.open("GET", "/jobs/take?queue=own", "").body(), StandardCharsets.UTF_8))) {
      String taken = jobs.lines().filter(line -> !line.isEmpty()).findFirst().orElseThrow();
      assertThat(Json.read(taken).get("id").asText()).isEqualTo(id);
      assertThat(owner.open("POST", "/jobs/" + id + "/success", "").statusCode()).isEqualTo(204);
    }
  }

  private static boolean isTake(Route route) {
    return route.path().equals("/jobs/take");
  }

  private static List<JsonNode> state() throws IOException {
    Stream.Builder<JsonNode> state = Stream.builder();
    for (String target : List.of("/jobs", "/queues", "/config", "/crons/1")) {
      state.add(owner.json("GET", target, ""));
    }
    return state.build().toList();
  }
}
