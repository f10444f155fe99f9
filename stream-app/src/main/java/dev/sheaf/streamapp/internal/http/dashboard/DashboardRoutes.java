package dev.sheaf.streamapp.internal.http.dashboard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Channel;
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
import java.util.stream.Stream;

/** Serves the dashboard. It has no thread and no connection unless a page is asking. */
public final class DashboardRoutes implements AutoCloseable {
  /** How long the connection that reads work requests outlives the last viewer. */
  private static final Duration LINGER = Duration.ofSeconds(15);

  /** What was typed to start this process, as its launcher says. */
  private static final String COMMAND = System.getProperty("sheaf.command", "sheaf");

  private final JobQueries queries;
  private final Connection connection;
  private final WorkRequestTail requests;
  private final SharedRead<List<Presence>> workers;
  private final RefusalRoutes refusals;

  public DashboardRoutes(KafkaClients kafka, Channel channel) {
    queries = new JobQueries(channel);
    connection = kafka.connection();
    requests = new WorkRequestTail(kafka);
    workers = new SharedRead<>("workers", connection.timeout(), requests::disconnect, LINGER);
    refusals = new RefusalRoutes(kafka, channel);
  }

  public List<Route> routes() {
    return Stream.concat(own().stream(), refusals.routes().stream()).toList();
  }

  private List<Route> own() {
    return List.of(
        Route.read("/", call -> Assets.page().now()).withoutToken(),
        Route.read("/dashboard/assets/{name}", call -> Assets.file(call.path("name")).now())
            .withoutToken(),
        Route.read("/dashboard/api/queues", this::queues),
        SearchRoute.of(queries),
        Route.read("/dashboard/api/jobs/{id}/errors", call -> errors(call.id())),
        Route.read(
            "/dashboard/api/jobs/{id}",
            call -> stored(call.id()).thenApply(HttpJob::of).thenApply(Response::ok)),
        Route.read("/dashboard/api/jobs/{id}/payload", this::payload),
        Route.read(
            "/dashboard/api/workers",
            call ->
                workers
                    .get("all", requests::read)
                    .thenApply(DashboardJson::workers)
                    .thenApply(Response::ok)));
  }

  @Override
  public void close() {
    workers.close();
    refusals.close();
  }

  private CompletableFuture<Response> queues(Call call) {
    return queries
        .queuesByShard()
        .thenApply(
            shards ->
                Response.ok(
                    DashboardJson.queues(connection.namespace(), System.currentTimeMillis(), shards)
                        .put("may_change", call.mayChange())
                        .set("command", DashboardJson.command(COMMAND, connection))));
  }

  private CompletableFuture<Response> errors(JobId id) {
    return queries
        .errors(id)
        .thenApply(errors -> errors.orElseThrow(() -> Call.noSuchJob(id)))
        .thenApply(errors -> Response.ok(DashboardJson.errors(errors)));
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
