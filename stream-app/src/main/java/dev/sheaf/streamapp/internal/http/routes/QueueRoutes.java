package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.query.QueueTotals;
import dev.sheaf.client.internal.query.TenantListing;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.TenantView;
import dev.sheaf.protocol.internal.wire.WaitReason;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** Lists queues and their tenants, and pauses and resumes queues. */
public final class QueueRoutes {
  private final JobQueries queries;

  public QueueRoutes(JobQueries queries) {
    this.queries = queries;
  }

  public List<Route> routes() {
    return List.of(
        Route.read("/queues", call -> queries.queues().thenApply(QueueRoutes::names)),
        Route.read(
            "/queues/{name}/tenants",
            call -> queries.tenants(call.path("name")).thenApply(QueueRoutes::tenants)),
        Route.post("/queues/{name}/pause", call -> setPaused(call, true)),
        Route.post("/queues/{name}/resume", call -> setPaused(call, false)));
  }

  private static Response names(List<QueueView> queues) {
    ObjectNode body = Json.object();
    ArrayNode names = body.putArray("queues");
    ArrayNode paused = body.putArray("paused");
    ArrayNode held = body.putArray("held");
    long now = System.currentTimeMillis();
    for (QueueView queue : queues) {
      WaitReason reason = QueueTotals.heldBy(queue, now);
      if (reason != null || LongStream.of(queue.jobs()).sum() > 0) {
        names.add(queue.name());
      }
      if (queue.paused()) {
        paused.add(queue.name());
      }
      if (reason != null) {
        ObjectNode hold = held.addObject().put("queue", queue.name()).put("reason", reason.label());
        if (queue.throttledUntil() != 0) {
          hold.put("throttled_until", queue.throttledUntil());
        }
      }
    }
    return Response.ok(body);
  }

  private static Response tenants(List<TenantView> tenants) {
    ObjectNode body = Json.object();
    body.putArray("tenants").addAll(tenants.stream().map(TenantListing::json).toList());
    return Response.ok(body);
  }

  private CompletableFuture<Response> setPaused(Call call, boolean paused) {
    return queries.setPaused(call.path("name"), paused).thenApply(done -> Response.NO_CONTENT);
  }
}
