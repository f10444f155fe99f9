package dev.sheaf.streamapp.internal.http.routes;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** This instance's health, readiness, metrics, version and API description. None calls Kafka. */
public final class StatusRoutes {
  private static final String PROMETHEUS_TEXT = "text/plain; version=0.0.4; charset=utf-8";

  /**
   * The newest of Zizq's clients that will take this server. They want one at least as new as they
   * are, so {@code version} starts with it, and has Sheaf's own release as build metadata.
   */
  private static final String API_VERSION = "0.8.0";

  private final PrometheusMeterRegistry meters;
  private final Supplier<Optional<String>> whyNotReady;
  private final Supplier<Optional<String>> whyNotCaughtUp;

  public StatusRoutes(
      PrometheusMeterRegistry meters,
      Supplier<Optional<String>> whyNotReady,
      Supplier<Optional<String>> whyNotCaughtUp) {
    this.whyNotCaughtUp = whyNotCaughtUp;
    this.meters = meters;
    this.whyNotReady = whyNotReady;
  }

  public List<Route> routes() {
    return List.of(
        Route.read("/health", call -> ok().now()).withoutToken(),
        Route.read("/ready", call -> okUnless(whyNotReady).now()).withoutToken(),
        Route.read("/caught-up", call -> okUnless(whyNotCaughtUp).now()).withoutToken(),
        Route.read("/metrics", call -> metrics().now()).withoutToken(),
        Route.read(
            "/access",
            call -> Response.ok(Json.object().put("read_only", !call.mayChange())).now()),
        Route.read("/version", call -> version().now()),
        Route.read("/openapi.json", call -> openApi().now()));
  }

  private static Response ok() {
    return Response.ok(Json.object().put("status", "ok"));
  }

  private static Response okUnless(Supplier<Optional<String>> obstacle) {
    return obstacle.get().map(cause -> Response.error(503, cause)).orElseGet(StatusRoutes::ok);
  }

  private Response metrics() {
    return Response.content(PROMETHEUS_TEXT, meters.scrape().getBytes(StandardCharsets.UTF_8));
  }

  private static Response openApi() {
    try (InputStream file = StatusRoutes.class.getResourceAsStream("/openapi.json")) {
      return Response.content(Format.JSON.type(), requireNonNull(file).readAllBytes());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Response version() {
    String release =
        Objects.requireNonNullElse(
            StatusRoutes.class.getPackage().getImplementationVersion(), "unpackaged");
    return Response.ok(
        Json.object()
            .put("version", API_VERSION + "+sheaf." + release)
            .put("sheaf_version", release));
  }
}
