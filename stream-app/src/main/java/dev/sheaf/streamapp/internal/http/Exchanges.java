package dev.sheaf.streamapp.internal.http;

import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.BodyBudget;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.NotFoundResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects the routes to Javalin: checks access, calls the route, and writes its answer or error.
 */
final class Exchanges {
  private static final Logger LOG = LoggerFactory.getLogger(Exchanges.class);
  private static final List<String> METHODS =
      List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");
  private static final Map<String, String> DEFAULT_HEADERS =
      Map.of(
          "Cache-Control", "no-store",
          "X-Content-Type-Options", "nosniff",
          "Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");

  private final AccessCheck guard;
  private final Executor writers;

  private final BodyBudget budget = BodyBudget.forHeap(Runtime.getRuntime().maxMemory());

  /** Responses are written on {@code writers}, so that a slow reader holds up no other answer. */
  Exchanges(AccessCheck guard, Executor writers) {
    this.guard = guard;
    this.writers = writers;
  }

  /** Of two routes that match, the first wins. */
  void install(RoutesConfig router, List<Route> routes) {
    Map<String, Set<String>> allowed = new LinkedHashMap<>();
    for (Route route : routes) {
      Set<String> methods = allowed.computeIfAbsent(route.path(), path -> new TreeSet<>());
      // Left alone, Javalin says 200 to any HEAD, even of /ready.
      for (String method :
          route.method().equals("GET") ? List.of("GET", "HEAD") : List.of(route.method())) {
        methods.add(method);
        add(router, method, route);
      }
    }
    allowed.forEach(
        (path, methods) -> {
          String allow = String.join(", ", methods);
          for (String method : METHODS) {
            if (!methods.contains(method)) {
              Response refusal =
                  Response.error(405, path + " takes " + allow + ", not " + method)
                      .with("Allow", allow);
              router.addHttpHandler(
                  HandlerType.findOrCreate(method), path, context -> refuse(context, refusal));
            }
          }
        });
    router.exception(
        NotFoundResponse.class,
        (e, context) ->
            refuse(
                context, Response.error(404, "there is no route " + Json.quote(context.path()))));
    router.exception(Exception.class, (e, context) -> PendingAnswer.write(context, explain(e)));
    router.before(context -> DEFAULT_HEADERS.forEach(context::header));
  }

  private void add(RoutesConfig router, String method, Route route) {
    router.addHttpHandler(
        HandlerType.findOrCreate(method),
        route.path(),
        context -> {
          boolean mayChange = guard.check(context, route.needs()) == Route.Needs.CHANGE;
          Call call = new Call(context, route, budget.share(), mayChange);
          context.future(
              () -> {
                answer(route, call);
                // Never completed: PendingAnswer ends the request. Otherwise Javalin would go on
                // with a request whose caller has left, fail on it, and then handle that failure in
                // an endless loop.
                return new CompletableFuture<Void>();
              });
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Every failure has become a response by then.
  private void answer(Route route, Call call) {
    PendingAnswer pending = PendingAnswer.of(call.context());
    CompletableFuture<Response> answer =
        CompletableFuture.completedFuture(call)
            .thenCompose(route.action()::answer)
            .exceptionally(Exchanges::explain);
    answer
        .thenAcceptAsync(
            response -> pending.send(response, call.share()),
            answer.isDone() ? Runnable::run : writers)
        .whenComplete((sent, failure) -> call.share().close());
  }

  private void refuse(Context context, Response refusal) {
    try {
      guard.check(context, Route.Needs.READ);
      PendingAnswer.write(context, refusal);
    } catch (HttpFailure e) {
      PendingAnswer.write(context, explain(e));
    }
  }

  private static Response explain(Throwable failure) {
    HttpFailure known = HttpFailure.of(failure);
    if (known != null) {
      return Response.error(known.status(), known.getMessage());
    }
    LOG.error("An HTTP request failed", failure);
    return Response.error(500, "an internal error; the service's log has the cause");
  }
}
