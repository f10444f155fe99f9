package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.SearchCursor;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.Hangup;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import dev.sheaf.streamapp.internal.http.call.Query;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Lists, searches, counts, patches, deletes and retries the jobs that match a filter. */
public final class SelectionRoutes {
  private final JobQueries queries;

  public SelectionRoutes(JobQueries queries) {
    this.queries = queries;
  }

  public List<Route> routes() {
    return List.of(
        Route.read("/jobs", call -> Hangup.stops(call, queries, watched -> list(call, watched)))
            .taking(Query.FILTERS)
            .taking(Paging.PARAMETERS),
        Route.read("/jobs/search", this::search)
            .taking(Query.FILTERS)
            .taking(List.of("cursor", "limit", "payloads")),
        Route.read("/jobs/count", tally("count", JobQueries::count)).taking(Query.FILTERS),
        Route.patch("/jobs", this::patch).taking(Query.FILTERS),
        Route.delete("/jobs", tally("deleted", JobQueries::deleteAll)).taking(Query.FILTERS),
        Route.post("/jobs/retry", tally("retried", JobQueries::retryAll)).taking(Query.FILTERS));
  }

  private static CompletableFuture<Response> list(Call call, JobQueries queries) {
    Query query = call.query();
    Paging paging = Paging.of(query);
    return queries
        .list(query.filter(), query.id("from"), paging.descending(), paging.limit(), true)
        .thenApply(
            listing -> {
              ObjectNode body = Json.object();
              listing.jobs().stream().map(HttpJob::of).forEach(body.putArray("jobs")::add);
              JobId first = listing.jobs().isEmpty() ? null : listing.jobs().get(0).id();
              return Response.ok(body.set("pages", paging.links("/jobs", first, listing.next())));
            });
  }

  private CompletableFuture<Response> search(Call call) {
    Query query = call.query();
    String cursor = query.text("cursor");
    return queries
        .search(
            query.filter(),
            cursor == null ? null : SearchCursor.parse(cursor),
            query.integer("limit", 0, Paging.MAX_LIMIT, Paging.DEFAULT_LIMIT),
            query.choice("payloads", List.of("true", "false")).equals("true"))
        .thenApply(
            step -> {
              ObjectNode body = Json.object();
              step.jobs().stream().map(HttpJob::of).forEach(body.putArray("jobs")::add);
              return Response.ok(step.cursor().putInto(body));
            });
  }

  private CompletableFuture<Response> patch(Call call) {
    JobPatch patch = JobRoutes.patchIn(call);
    return tally(call, "patched", (watched, filter) -> watched.patchAll(filter, patch));
  }

  private Route.Action tally(String field, Sweep sweep) {
    return call -> {
      if (call.hasBody()) {
        throw new HttpFailure(400, "filters go in the query, as in ?queue=a; a body is refused");
      }
      return tally(call, field, sweep);
    };
  }

  private CompletableFuture<Response> tally(Call call, String field, Sweep sweep) {
    JobFilter filter = call.query().filter();
    return Hangup.stops(
        call,
        queries,
        watched ->
            sweep
                .run(watched, filter)
                .thenApply(count -> Response.ok(Json.object().put(field, count))));
  }

  private interface Sweep {
    CompletableFuture<Long> run(JobQueries queries, JobFilter filter);
  }
}
