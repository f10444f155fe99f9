package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.protocol.internal.cron.CronJson;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Puts, reads, pauses and deletes groups of schedules, and their entries. */
public final class CronRoutes {
  private static final String GROUP = "/crons/{name}";
  private static final String ENTRY = GROUP + "/entries/{entry}";

  private final CronQueries crons;

  public CronRoutes(CronQueries crons) {
    this.crons = crons;
  }

  public List<Route> routes() {
    return List.of(
        Route.read("/crons", call -> crons.names().thenApply(CronRoutes::names)),
        Route.delete(
            "/crons",
            call -> crons.deleteAll().thenApply(n -> Response.ok(Json.object().put("deleted", n)))),
        Route.put(GROUP, this::putGroup),
        Route.read(GROUP, call -> show(call, null)),
        Route.patch(GROUP, call -> patch(call, null)),
        Route.delete(GROUP, call -> delete(call, null)),
        Route.post(GROUP + "/entries", call -> putEntry(call, null)),
        Route.put(ENTRY, call -> putEntry(call, call.path("entry"))),
        Route.read(ENTRY, call -> show(call, call.path("entry"))),
        Route.patch(ENTRY, call -> patch(call, call.path("entry"))),
        Route.delete(ENTRY, call -> delete(call, call.path("entry"))));
  }

  private static Response names(List<String> names) {
    ObjectNode body = Json.object();
    names.forEach(body.putArray("crons")::add);
    return Response.ok(body);
  }

  private CompletableFuture<Response> putGroup(Call call) {
    String name = call.path("name");
    return crons
        .put(name, CronJson.readGroup(name, call.body()))
        .thenApply(group -> Response.ok(CronJson.of(group)));
  }

  /** With no name in the path, the entry must be new. */
  private CompletableFuture<Response> putEntry(Call call, @Nullable String name) {
    return crons
        .put(call.path("name"), CronJson.readEntry(name, call.body()), name == null)
        .thenApply(entry -> Response.of(name == null ? 201 : 200, CronJson.of(entry)));
  }

  private CompletableFuture<Response> show(Call call, @Nullable String entry) {
    String name = call.path("name");
    return crons.get(name, entry).thenApply(found -> shown(found, name, entry));
  }

  private CompletableFuture<Response> patch(Call call, @Nullable String entry) {
    String name = call.path("name");
    return crons.patch(name, entry, call.body()).thenApply(found -> shown(found, name, entry));
  }

  private static Response shown(Optional<GroupView> found, String name, @Nullable String entry) {
    GroupView group = found.orElseThrow(() -> missing(name, entry));
    return Response.ok(entry == null ? CronJson.of(group) : CronJson.of(group.entries().get(0)));
  }

  private CompletableFuture<Response> delete(Call call, @Nullable String entry) {
    String name = call.path("name");
    return crons
        .delete(name, entry)
        .thenApply(
            deleted -> {
              if (!deleted) {
                throw missing(name, entry);
              }
              return Response.NO_CONTENT;
            });
  }

  private static HttpFailure missing(String name, @Nullable String entry) {
    return new HttpFailure(404, CronQueries.missing(name, entry));
  }
}
