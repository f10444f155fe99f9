package dev.sheaf.streamapp.internal.source.registry;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonFault;
import dev.sheaf.protocol.internal.json.Utf8;
import dev.sheaf.streamapp.internal.source.map.RegistryFailure;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.UnresolvedAddressException;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Asks a schema registry over its REST API. It only reads, and follows no redirect. Thread-safe.
 */
final class RegistryApi {
  private static final int MAX_ANSWER_BYTES = 8 << 20;

  /** The registry's codes for a subject, a version and a schema that it does not have. */
  private static final Set<Integer> NOT_FOUND = Set.of(40_401, 40_402, 40_403);

  private final RegistrySettings settings;
  private final Duration timeout;
  private @Nullable HttpClient client;

  /** The index of the URL that answered last. */
  private volatile int preferred;

  /** {@code timeout} is for one whole answer of one URL. */
  RegistryApi(RegistrySettings settings, Duration timeout) {
    this.settings = settings;
    this.timeout = timeout;
  }

  /** An object with the text {@code schema}, or null if the registry says that it has none. */
  @Nullable JsonNode schemaAt(String path) throws RegistryFailure {
    List<String> urls = settings.urls();
    List<String> failures = new ArrayList<>();
    int first = preferred;
    for (int i = 0; i < urls.size(); i++) {
      int index = (first + i) % urls.size();
      try {
        JsonNode schema = ask(urls.get(index), path);
        preferred = index;
        return schema;
      } catch (RegistryFailure e) {
        failures.add("the schema registry at " + urls.get(index) + " " + e.getMessage());
      }
    }
    throw new RegistryFailure(String.join("; ", failures));
  }

  private @Nullable JsonNode ask(String url, String path) throws RegistryFailure {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + path))
            .header("Accept", "application/vnd.schemaregistry.v1+json, application/json");
    if (settings.authorization() != null) {
      request.header("Authorization", settings.authorization());
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int status = exchange(request.build(), bytes);
    JsonNode body = json(bytes.toByteArray());
    if (status == 200 && body.path("schema").isTextual()) {
      return body;
    }
    // Any other 404 comes from a wrong path or a proxy, and says nothing about the schema.
    if (status == 404 && NOT_FOUND.contains(body.path("error_code").asInt())) {
      return null;
    }
    String advice =
        switch (status) {
          case 401, 403 ->
              "; check basic.auth.user.info or bearer.auth.token in the client properties";
          case 200, 301, 302, 307, 308, 404 -> "; check that the URL is the registry's own";
          default -> "";
        };
    throw new RegistryFailure(
        "answers GET %s with %d%s%s"
            .formatted(
                Utf8.shorten(path, 120),
                status,
                body.has("message")
                    ? " " + Json.show(body.get("message"))
                    : status == 200 ? " but no schema" : "",
                advice));
  }

  /** Gives the status, and writes the body. */
  private int exchange(HttpRequest request, ByteArrayOutputStream body) throws RegistryFailure {
    Future<HttpResponse<Void>> answer =
        client()
            .sendAsync(
                request,
                HttpResponse.BodyHandlers.ofByteArrayConsumer(
                    part -> {
                      part.ifPresent(body::writeBytes);
                      if (body.size() > MAX_ANSWER_BYTES) {
                        throw new IllegalStateException("its answer is larger than 8 MiB");
                      }
                    }));
    try {
      return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
    } catch (TimeoutException e) {
      throw new RegistryFailure("did not answer within " + Durations.format(timeout.toMillis()));
    } catch (ExecutionException e) {
      throw new RegistryFailure("cannot be used: " + cause(e));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RegistryFailure("was not waited for, since the thread was interrupted");
    } finally {
      answer.cancel(true);
    }
  }

  /** Made at the first use, since it starts a thread. */
  private synchronized HttpClient client() {
    if (client == null) {
      HttpClient.Builder builder =
          HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(timeout);
      client = (settings.tls() == null ? builder : builder.sslContext(settings.tls())).build();
    }
    return client;
  }

  private static JsonNode json(byte[] body) {
    try {
      return Json.parse(body, 0, body.length);
    } catch (JsonFault notJson) {
      return Json.object();
    }
  }

  private static String cause(ExecutionException failure) {
    String cause = "the connection failed";
    for (Throwable each = failure.getCause(); each != null; each = each.getCause()) {
      if (each instanceof UnresolvedAddressException) {
        return "its host is unknown";
      } else if (each instanceof CertificateException || each instanceof CertPathBuilderException) {
        return "its certificate is not accepted (%s); check schema.registry.ssl.truststore.location and the URL's host"
            .formatted(Json.quote(String.valueOf(each.getMessage())));
      } else if (each.getMessage() != null) {
        cause = Utf8.shorten(each.getMessage(), 200).replaceAll("\\p{Cc}", " ");
      } else if (each instanceof ConnectException) {
        cause = "nothing accepts a connection there";
      }
    }
    return cause;
  }
}
