package dev.sheaf.streamapp.internal.http.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a route answers.
 *
 * @param json sent as JSON or MessagePack, as the caller prefers
 * @param content sent as it is, if there is no {@code json}
 */
public record Response(
    int status, @Nullable JsonNode json, byte @Nullable [] content, Map<String, String> headers) {
  public static final Response NO_CONTENT = new Response(204, null, null, Map.of());

  /** The route has written the response itself. */
  public static final Response STREAMED = new Response(0, null, null, Map.of());

  public static Response ok(JsonNode json) {
    return of(200, json);
  }

  public static Response of(int status, JsonNode json) {
    return new Response(status, json, null, Map.of());
  }

  public static Response content(String type, byte[] content) {
    return new Response(200, null, content, Map.of("Content-Type", type));
  }

  public static Response error(int status, String message) {
    Response response = of(status, Json.object().put("error", message));
    return switch (status) {
      case 401 -> response.with("WWW-Authenticate", "Bearer");
      case 503, 504 -> response.with("Retry-After", "1");
      default -> response;
    };
  }

  /** Adds a header, or replaces a default such as {@code Content-Security-Policy}. */
  public Response with(String header, String value) {
    Map<String, String> all = new HashMap<>(headers);
    all.put(header, value);
    return new Response(status, json, content, all);
  }

  /** For a route that has nothing to wait for. */
  public CompletableFuture<Response> now() {
    return CompletableFuture.completedFuture(this);
  }
}
