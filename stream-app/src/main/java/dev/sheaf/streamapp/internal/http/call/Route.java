package dev.sheaf.streamapp.internal.http.call;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * One method on one path.
 *
 * @param path with {@code {name}} for a segment
 * @param parameters the query parameters that it knows; any other is refused
 */
public record Route(
    String method, String path, Needs needs, List<String> parameters, Action action) {
  /** Runs on a server thread. It may throw, or fail with, what {@link HttpFailure#of} knows. */
  public interface Action {
    CompletableFuture<Response> answer(Call call);
  }

  /** What a caller must be allowed to do. Each allows those before it. */
  public enum Needs {
    NOTHING,
    READ,
    CHANGE
  }

  /** A GET that is known to change nothing, so that the read-only token may call it. */
  public static Route read(String path, Action action) {
    return new Route("GET", path, Needs.READ, List.of(), action);
  }

  /** A GET that counts as a change, as taking jobs does. Most are {@link #read} instead. */
  public static Route get(String path, Action action) {
    return change("GET", path, action);
  }

  public static Route post(String path, Action action) {
    return change("POST", path, action);
  }

  public static Route put(String path, Action action) {
    return change("PUT", path, action);
  }

  public static Route patch(String path, Action action) {
    return change("PATCH", path, action);
  }

  public static Route delete(String path, Action action) {
    return change("DELETE", path, action);
  }

  /** Also accepts these query parameters. */
  public Route taking(List<String> names) {
    return new Route(
        method, path, needs, Stream.concat(parameters.stream(), names.stream()).toList(), action);
  }

  /** Lets anyone call a route that {@link #read} made. */
  public Route withoutToken() {
    if (needs == Needs.CHANGE) {
      throw new IllegalStateException(path + " counts as a change, so it cannot be open to all");
    }
    return new Route(method, path, Needs.NOTHING, parameters, action);
  }

  /** Whether it needs neither a token nor a certificate. */
  public boolean open() {
    return needs == Needs.NOTHING;
  }

  private static Route change(String method, String path, Action action) {
    return new Route(method, path, Needs.CHANGE, List.of(), action);
  }
}
