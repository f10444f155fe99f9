package dev.sheaf.proof.e2e.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.HttpApi;
import dev.sheaf.streamapp.internal.http.HttpSettings;
import dev.sheaf.streamapp.internal.http.call.Format;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/** An HTTP/1.1 client of one instance. It holds every answer against the OpenAPI file. */
final class Api {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  record Answered(int status, JsonNode body) {
    JsonNode is(int expected) {
      assertThat(status).as("the status of %s", body).isEqualTo(expected);
      return body;
    }

    void fails(int expected, String cause) {
      assertThat(is(expected).path("error").asText()).contains(cause);
    }
  }

  /** An open take stream. */
  static final class Take implements AutoCloseable {
    private final InputStream body;
    private final BlockingQueue<JsonNode> jobs = new LinkedBlockingQueue<>();
    final AtomicInteger heartbeats = new AtomicInteger();
    final CompletableFuture<Void> ended = new CompletableFuture<>();

    private Take(InputStream body) {
      this.body = body;
      Threads.start("test-take", this::read);
    }

    JsonNode next() {
      Sheaf.eventually().until(() -> !jobs.isEmpty());
      JsonNode job = jobs.remove();
      OpenApi.checkJob(job);
      return job;
    }

    int waiting() {
      return jobs.size();
    }

    @Override
    public void close() throws IOException {
      body.close();
    }

    private void read() {
      try {
        BufferedReader lines =
            new BufferedReader(new InputStreamReader(body, StandardCharsets.UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
          if (line.isEmpty()) {
            heartbeats.incrementAndGet();
          } else {
            jobs.add(Json.read(line));
          }
        }
        ended.complete(null);
      } catch (IOException e) {
        ended.completeExceptionally(e);
      }
    }
  }

  final HttpApi server;

  Api(Sheaf sheaf, int instance) {
    this(
        sheaf,
        instance,
        new HttpSettings(HttpSettings.DEFAULT_HOST, 0, null, false),
        sheaf.connection());
  }

  Api(Sheaf sheaf, int number, HttpSettings settings, Connection connection) {
    Sheaf.Instance instance = sheaf.instance(number);
    server = sheaf.own(HttpApi.start(settings, connection, instance.statusRoutes()));
  }

  String url() {
    return "http://127.0.0.1:" + server.port();
  }

  Answered get(String target) {
    return send("GET", target, "");
  }

  Answered delete(String target) {
    return send("DELETE", target, "");
  }

  Answered post(String target) {
    return send("POST", target, "");
  }

  /** The body is a format, with single quotes for double ones. */
  Answered post(String target, String body, Object... arguments) {
    return send("POST", target, body.replace('\'', '"').formatted(arguments));
  }

  /** The id of a new job in {@code queue}. */
  String enqueue(String queue, String moreFields) {
    return post("/jobs", "{'type':'t','queue':'%s','payload':1" + moreFields + "}", queue)
        .is(201)
        .get("id")
        .asText();
  }

  long count(String query) {
    return get("/jobs/count?" + query).is(200).get("count").asLong();
  }

  Take take(String query) {
    HttpResponse<InputStream> response =
        CLIENT
            .sendAsync(
                request("/jobs/take?" + query).build(), HttpResponse.BodyHandlers.ofInputStream())
            .join();
    assertThat(response.statusCode()).isEqualTo(200);
    assertThat(response.headers().firstValue("Content-Type")).contains("application/x-ndjson");
    return new Take(response.body());
  }

  Answered send(String method, String target, String body) {
    return send(method, target, body.getBytes(StandardCharsets.UTF_8), Map.of());
  }

  Answered send(String method, String target, byte[] body, Map<String, String> headers) {
    HttpRequest.Builder builder =
        request(target).method(method, HttpRequest.BodyPublishers.ofByteArray(body));
    headers.forEach(builder::header);
    HttpRequest request = builder.build();
    HttpResponse<byte[]> response =
        CLIENT.sendAsync(request, HttpResponse.BodyHandlers.ofByteArray()).join();
    JsonNode json =
        response.body().length == 0
            ? NullNode.getInstance()
            : Json.read(Format.accepted(headers.get("Accept")).toJson(response.body()));
    OpenApi.check(method, request.uri().getRawPath(), response.statusCode(), json);
    return new Answered(response.statusCode(), json);
  }

  private HttpRequest.Builder request(String target) {
    return HttpRequest.newBuilder(URI.create(url() + target)).timeout(Sheaf.PATIENCE);
  }
}
