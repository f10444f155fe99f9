package dev.sheaf.streamapp.internal.http.dashboard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.RejectedLog;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.Format;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Serves the dashboard. It has no thread and no connection unless a page is asking. */
public final class DashboardRoutes implements AutoCloseable {
  private static final int REFUSALS_SHOWN = 50;

  /** How long the connection that reads work requests outlives the last viewer. */
  private static final Duration LINGER = Duration.ofSeconds(15);

  private final JobQueries queries;
  private final String namespace;
  private final SharedRead<List<Presence>> workers;
  private final SharedRead<RejectedLog.Newest> refusals;

  public DashboardRoutes(KafkaClients kafka, JobQueries queries) {
    this.queries = queries;
    this.namespace = kafka.topics().namespace();
    Duration limit = kafka.connection().timeout();
    WorkRequestTail requests = new WorkRequestTail(kafka);
    RejectedLog rejected = new RejectedLog(kafka);
    this.workers = new SharedRead<>("workers", requests::read, limit, requests::disconnect, LINGER);
    this.refusals =
        new SharedRead<>(
            "refusals", () -> rejected.newest(REFUSALS_SHOWN), limit, () -> {}, Duration.ZERO);
  }

  public List<Route> routes() {
    return List.of(
        Route.read("/", call -> Assets.page().now()).withoutToken(),
        Route.read("/dashboard/assets/{name}", call -> Assets.file(call.path("name")).now())
            .withoutToken(),
        Route.read(
            "/dashboard/api/queues",
            call ->
                queries
                    .queuesByShard()
                    .thenApply(
                        shards ->
                            DashboardJson.queues(namespace, System.currentTimeMillis(), shards))
                    .thenApply(Response::ok)),
        Route.read(
            "/dashboard/api/jobs/{id}",
            call -> stored(call.id()).thenApply(HttpJob::of).thenApply(Response::ok)),
        Route.read("/dashboard/api/jobs/{id}/payload", this::payload),
        Route.read(
            "/dashboard/api/workers",
            call -> workers.get().thenApply(DashboardJson::workers).thenApply(Response::ok)),
        Route.read(
            "/dashboard/api/rejected",
            call -> refusals.get().thenApply(DashboardJson::rejected).thenApply(Response::ok)));
  }

  @Override
  public void close() {
    workers.close();
    refusals.close();
  }

  /** Without a payload that is large. */
  private CompletableFuture<JobView> stored(JobId id) {
    return queries.stored(id).thenApply(job -> job.orElseThrow(() -> Call.noSuchJob(id)));
  }

  private CompletableFuture<Response> payload(Call call) {
    return stored(call.id())
        .thenCompose(
            job -> {
              PayloadRef large = job.policy().large();
              if (large != null) {
                call.share().awaitTurn(large.bytes());
              }
              return queries.withPayload(job);
            })
        .thenApply(job -> Response.content(Format.JSON.type(), requireNonNull(job.payload())));
  }
}
