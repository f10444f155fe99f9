package dev.sheaf.streamapp.internal.http.routes;

import dev.sheaf.client.internal.query.CronQueries;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Empties the service, for tests that share one. */
public final class ResetRoutes {
  private final JobQueries jobs;
  private final CronQueries crons;
  private final boolean allowed;

  public ResetRoutes(JobQueries jobs, CronQueries crons, boolean allowed) {
    this.jobs = jobs;
    this.crons = crons;
    this.allowed = allowed;
  }

  public List<Route> routes() {
    return List.of(Route.post("/reset", call -> reset()));
  }

  private CompletableFuture<Response> reset() {
    if (!allowed) {
      throw new HttpFailure(
          403,
          "a reset deletes all jobs and schedules, so it needs sheaf dev or --http-allow-reset");
    }
    // Schedules first, or one could enqueue a job behind the deletion.
    return crons
        .deleteAll()
        .thenCompose(groups -> jobs.deleteAll(JobFilter.ALL))
        .thenApply(deleted -> Response.NO_CONTENT);
  }
}
