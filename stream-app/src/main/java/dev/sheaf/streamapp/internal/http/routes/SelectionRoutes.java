package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import dev.sheaf.streamapp.internal.http.call.Query;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** Lists, counts, deletes and retries the jobs that match a filter. */
public final class SelectionRoutes {
  private final JobQueries queries;

  public SelectionRoutes(JobQueries queries) {
    this.queries = queries;
  }

  public List<Route> routes() {
    return List.of(
        Route.read("/jobs", this::list).taking(Query.FILTERS).taking(Paging.PARAMETERS),
        Route.read("/jobs/count", tally("count", queries::count)).taking(Query.FILTERS),
        Route.delete("/jobs", tally("deleted", queries::deleteAll)).taking(Query.FILTERS),
        Route.post("/jobs/retry", tally("retried", queries::retryAll)).taking(Query.FILTERS));
  }

  private CompletableFuture<Response> list(Call call) {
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

  private static Route.Action tally(
      String field, Function<JobFilter, CompletableFuture<Long>> sweep) {
    return call -> {
      if (call.hasBody()) {
        throw new HttpFailure(400, "filters go in the query, as in ?queue=a; a body is refused");
      }
      return sweep
          .apply(call.query().filter())
          .thenApply(count -> Response.ok(Json.object().put(field, count)));
    };
  }
}
