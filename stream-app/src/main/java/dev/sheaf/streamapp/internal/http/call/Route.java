package dev.sheaf.streamapp.internal.http.call;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One method on one path.
 *
 * @param path with {@code {name}} for a segment
 * @param open whether it needs no token
 * @param parameters the query parameters that it knows; any other is refused
 */
public record Route(
    String method, String path, boolean open, List<String> parameters, Action action) {
  /** Runs on a server thread. It may throw, or fail with, what {@link HttpFailure#of} knows. */
  public interface Action {
    CompletableFuture<Response> answer(Call call);
  }

  public static Route get(String path, Action action) {
    return new Route("GET", path, false, List.of(), action);
  }

  public static Route post(String path, Action action) {
    return new Route("POST", path, false, List.of(), action);
  }

  public static Route put(String path, Action action) {
    return new Route("PUT", path, false, List.of(), action);
  }

  public static Route delete(String path, Action action) {
    return new Route("DELETE", path, false, List.of(), action);
  }

  /** Also accepts these query parameters. */
  public Route taking(List<String> names) {
    return new Route(
        method, path, open, Stream.concat(parameters.stream(), names.stream()).toList(), action);
  }

  public Route withoutToken() {
    return new Route(method, path, true, parameters, action);
  }
}
