package dev.sheaf.streamapp.internal.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.client.SheafException;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Query;
import dev.sheaf.streamapp.internal.http.call.RequestBody;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import dev.sheaf.streamapp.internal.http.routes.StatusRoutes;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.eclipse.jetty.ee10.servlet.ServletApiRequest;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The guards and the plumbing, spoken to byte by byte, with no Kafka behind them. */
class WebServerTest {
  private static final AtomicInteger REACHED = new AtomicInteger();
  private static WebServer open;
  private static WebServer locked;

  @BeforeAll
  static void start() {
    open = new WebServer(new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false), routes());
    locked = new WebServer(new HttpSettings("127.0.0.1", 0, "s3cret", false), routes());
  }

  @AfterAll
  static void stop() {
    open.close();
    locked.close();
  }

  private static List<Route> routes() {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    meters.counter("sheaf.example").increment();
    List<Route> routes =
        new ArrayList<>(
            new StatusRoutes(meters, () -> Optional.of("starting"), Optional::empty).routes());
    routes.add(Route.post("/echo", call -> Response.ok(call.bodyWithAnyText()).now()));
    routes.add(Route.post("/large", call -> Response.ok(call.enqueues(Json::read)).now()));
    routes.add(
        Route.read(
            "/names/{name}/x", call -> Response.ok(TextNode.valueOf(call.path("name"))).now()));
    routes.add(
        Route.read(
            "/broken", call -> CompletableFuture.failedFuture(new IllegalStateException("inner"))));
    routes.add(
        Route.delete(
                "/jobs",
                call -> {
                  call.query().filter();
                  REACHED.incrementAndGet();
                  return Response.NO_CONTENT.now();
                })
            .taking(Query.FILTERS));
    return routes;
  }

  @ParameterizedTest
  @CsvSource({
    "/version, X: y, 401",
    "/version, Authorization: Bearer s3cre, 401",
    "/version, Authorization: Bearer s3cret2, 401",
    "/version, Authorization: Basic s3cret, 401",
    "/version, Authorization: bearer s3cret, 200",
    "/nowhere, X: y, 401",
    "/health/../version, X: y, 401",
    "/health, X: y, 200",
    "/metrics, X: y, 200",
    "/ready, X: y, 503"
  })
  void tokenGuardsAllButProbesAndMetrics(String path, String header, int status)
      throws IOException {
    assertThat(ask(locked, "GET " + path, "Host: sheaf.example", header))
        .startsWith("HTTP/1.1 " + status);
  }

  @Test
  void tokenIsCaseSensitiveOnAReusedConnection() throws IOException {
    String request = "GET /version HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\n%s\r\n";
    String both =
        request.formatted("s3cret", "") + request.formatted("S3CRET", "Connection: close\r\n");

    assertThat(exchange(locked, both)).containsSubsequence("HTTP/1.1 200", "HTTP/1.1 401");
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1, Origin: http://localhost:1, 204",
    "localhost, Origin: https://localhost, 204",
    "[::1]:1, Origin: http://[::1]:1, 204",
    "localhost:1, Sec-Fetch-Site: same-origin, 204",
    "localhost:1, Origin: http://localhost:2, 403",
    "localhost:1, Origin: http://elsewhere.example, 403",
    "localhost:1, Origin: null, 403",
    "localhost:1, Referer: http://elsewhere.example/, 403",
    "localhost:1, Sec-Fetch-Site: cross-site, 403",
    "localhost:1, Sec-Fetch-Site: same-site, 403",
    "rebound.example:1, Sec-Fetch-Site: same-origin, 403",
    "localhost.rebound.example, X: y, 403"
  })
  void otherOriginsAndReboundNamesAreRefused(String host, String header, int status)
      throws IOException {
    int before = REACHED.get();

    assertThat(ask(open, "DELETE /jobs", "Host: " + host, header)).startsWith("HTTP/1.1 " + status);
    assertThat(REACHED.get() - before).isEqualTo(status == 204 ? 1 : 0);
  }

  @Test
  void linkFromAnotherSiteOpensOnlyOpenPages() throws IOException {
    String[] link = {"Host: localhost", "Sec-Fetch-Site: cross-site", "Sec-Fetch-Mode: navigate"};

    assertThat(ask(open, "GET /health", link)).startsWith("HTTP/1.1 200");
    assertThat(ask(open, "GET /version", link)).startsWith("HTTP/1.1 403");
  }

  @ParameterizedTest
  @CsvSource({
    "/jobs?colour=x, 400, the parameters are",
    "/jobs?qeueu=x, 400, did you mean \\\"queue\\\"",
    "/jobs?queue=a&queue=b, 400, repeated",
    "/jobs?queue=%zz, 400, starts no escape",
    "/jobs?queue=%ff, 400, UTF-8",
    "/jobs?queue=a*, 400, may not hold",
    "/jobs?status=daed, 400, must be one of",
    "/jobs?=x, 400, unknown parameter",
    "/jobs/, 404, no route",
    "/jobs;queue=x, 404, no route",
    "/jobs/%zz, 400, error",
    "/health, 405, 'Allow: GET, HEAD'"
  })
  void doubtfulDeleteReachesNoRoute(String target, int status, String cause) throws IOException {
    int before = REACHED.get();

    assertThat(ask(open, "DELETE " + target, "Host: localhost"))
        .startsWith("HTTP/1.1 " + status)
        .contains("application/json", "{\"error\":", cause);
    assertThat(REACHED).hasValue(before);
  }

  @ParameterizedTest
  @CsvSource({
    "a%2Fb, a/b",
    "a+b%20c, a+b c",
    "100%25, 100%",
    "%2E%2E, ..",
    "a%3Bb, a;b",
    "%C3%A9, é"
  })
  void pathSegmentMayHoldAnyName(String encoded, String name) throws IOException {
    assertThat(ask(open, "GET /names/" + encoded + "/x", "Host: localhost"))
        .endsWith("\"" + name + "\"");
  }

  @Test
  void headIsAnsweredByItsRoute() throws IOException {
    assertThat(ask(open, "HEAD /ready", "Host: localhost"))
        .startsWith("HTTP/1.1 503")
        .endsWith("\r\n\r\n");
  }

  @Test
  void metricsArePrometheusText() throws IOException {
    assertThat(ask(open, "GET /metrics", "Host: localhost"))
        .contains("text/plain", "sheaf_example_total 1");
  }

  @Test
  void internalErrorShowsNoDetail() throws IOException {
    assertThat(ask(open, "GET /broken", "Host: localhost"))
        .startsWith("HTTP/1.1 500")
        .doesNotContain("inner");
  }

  @Test
  void bodyIsBoundedWhetherOrNotItsLengthIsDeclared() throws IOException {
    int tooLong = RequestBody.MAX_BYTES + 1;
    String head = "POST /echo HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n";

    assertThat(
            exchange(
                open, head + "Expect: 100-continue\r\nContent-Length: " + tooLong + "\r\n\r\n"))
        .startsWith("HTTP/1.1 413");
    // More than the budget for all bodies together, which each refusal must give back.
    for (int i = 0; i < 5; i++) {
      String chunk = Integer.toHexString(tooLong) + "\r\n" + " ".repeat(tooLong) + "\r\n0\r\n\r\n";
      assertThat(exchange(open, head + "Transfer-Encoding: chunked\r\n\r\n" + chunk))
          .startsWith("HTTP/1.1 413");
    }
  }

  @Test
  void largeBodyPastTheLimitIsRefusedWhetherOrNotItsLengthIsDeclared() throws IOException {
    int tooLong = RequestBody.MAX_LARGE_BYTES + 1;
    assertThat(ask(open, "POST /large", "Host: localhost", "Content-Length: " + tooLong))
        .startsWith("HTTP/1.1 413")
        .contains("32 MiB");
    // As from a client that sends it all before it reads.
    assertThat(
            exchange(
                open,
                "POST /large HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Length: "
                    + tooLong
                    + "\r\n\r\n"
                    + " ".repeat(tooLong)))
        .startsWith("HTTP/1.1 413");
    String head =
        "POST /large HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n";
    assertThat(
            exchange(
                open,
                head
                    + Integer.toHexString(tooLong)
                    + "\r\n"
                    + " ".repeat(tooLong)
                    + "\r\n0\r\n\r\n"))
        .startsWith("HTTP/1.1 413");
  }

  @Test
  void bodiesThatWaitTheirTurnDoNotStallTheirHttp2Connection() {
    HttpClient client = HttpClient.newHttpClient();
    HttpRequest.Builder request = HttpRequest.newBuilder().timeout(Duration.ofSeconds(90));
    URI base = URI.create("http://127.0.0.1:" + open.port());
    assertThat(
            client
                .sendAsync(
                    request.uri(base.resolve("/health")).build(),
                    HttpResponse.BodyHandlers.discarding())
                .join()
                .version())
        .isEqualTo(HttpClient.Version.HTTP_2);
    // With no declared length, each waits for the room of the largest body.
    byte[] body = (" ".repeat(3 << 20) + "{}").getBytes(StandardCharsets.UTF_8);
    request
        .uri(base.resolve("/large"))
        .POST(HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)));
    List<CompletableFuture<HttpResponse<String>>> answers =
        Stream.generate(
                () -> client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()))
            .limit(10)
            .toList();
    assertThat(answers).allSatisfy(answer -> assertThat(answer.join().body()).isEqualTo("{}"));
  }

  @Test
  void closingAnswersTheRequestsInProgress() throws IOException {
    CompletableFuture<Response> answer = new CompletableFuture<>();
    CompletableFuture<Void> asked = new CompletableFuture<>();
    Route slow =
        Route.read(
            "/slow",
            call -> {
              asked.complete(null);
              return answer;
            });
    WebServer server =
        new WebServer(new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false), List.of(slow));
    try (Socket waiting = new Socket("127.0.0.1", server.port());
        Socket idle = new Socket("127.0.0.1", server.port())) {
      waiting
          .getOutputStream()
          .write("GET /slow HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(StandardCharsets.UTF_8));
      idle.getOutputStream()
          .write("GET /none HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(StandardCharsets.UTF_8));
      assertThat(idle.getInputStream().read()).isEqualTo('H');
      asked.join();

      CompletableFuture<Void> closed = CompletableFuture.runAsync(server::close);
      idle.getInputStream().readAllBytes();
      answer.complete(Response.NO_CONTENT);

      assertThat(waiting.getInputStream().readNBytes(12)).asString().isEqualTo("HTTP/1.1 204");
      closed.join();
    }
  }

  @Test
  void answerForACallerThatHasLeftIsDropped() throws Exception {
    CompletableFuture<Response> answer = new CompletableFuture<>();
    CompletableFuture<ServletApiRequest> asked = new CompletableFuture<>();
    Route slow =
        Route.read(
            "/s",
            call -> {
              asked.complete(
                  ServletContextRequest.getServletContextRequest(call.context().req())
                      .getServletApiRequest());
              return answer;
            });
    // The preface, SETTINGS, and HEADERS for GET http://localhost/s; later RST_STREAM.
    String get =
        "505249202a20485454502f322e300d0a0d0a534d0d0a0d0a"
            + "000000040000000000"
            + "000011010500000001"
            + "828601096c6f63616c686f737404022f73";
    try (WebServer server =
            new WebServer(
                new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false), List.of(slow));
        Socket socket = new Socket("127.0.0.1", server.port())) {
      socket.getOutputStream().write(HexFormat.of().parseHex(get));
      ServletApiRequest request = asked.get(20, TimeUnit.SECONDS);
      socket.getOutputStream().write(HexFormat.of().parseHex("00000403000000000100000008"));
      await().until(() -> request.getRequest() == null);

      answer.complete(Response.NO_CONTENT);
    }

    await()
        .until(
            () ->
                Thread.getAllStackTraces().values().stream()
                    .flatMap(Arrays::stream)
                    .noneMatch(
                        frame -> frame.getClassName().startsWith("io.javalin.http.servlet")));
  }

  @Test
  void busyPortIsOneLine() {
    assertThatThrownBy(
            () ->
                new WebServer(
                    new HttpSettings(HttpSettings.DEFAULT_HOST, open.port(), null, false),
                    List.of()))
        .isInstanceOf(SheafException.class)
        .hasMessageContaining("127.0.0.1:" + open.port())
        .hasMessageNotContaining("\n");
  }

  @Test
  void settingsAreSafeByDefault() {
    assertThatThrownBy(() -> new HttpSettings("0.0.0.0", 1, null, false))
        .hasMessageContaining("--http-token");
    assertThatThrownBy(() -> new HttpSettings("0.0.0.0", 1, "", false))
        .hasMessageContaining("1 to 4096");
    assertThatThrownBy(() -> new HttpSettings("::1", 1, "t", true))
        .hasMessageContaining("not both");
    assertThat(new HttpSettings("0.0.0.0", 1, "s3cret", false).toString()).doesNotContain("s3cret");
  }

  private static String ask(WebServer server, String line, String... headers) throws IOException {
    return exchange(
        server,
        line + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\nConnection: close\r\n\r\n");
  }

  private static String exchange(WebServer server, String request) throws IOException {
    try (Socket socket = new Socket(InetAddress.getByName("127.0.0.1"), server.port())) {
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(request.getBytes(StandardCharsets.UTF_8));
      return new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
