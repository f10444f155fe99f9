package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** Lists, pauses and resumes queues. */
public final class QueueRoutes {
  private final JobQueries queries;

  public QueueRoutes(JobQueries queries) {
    this.queries = queries;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/queues", call -> queries.queues().thenApply(QueueRoutes::names)),
        Route.post("/queues/{name}/pause", call -> setPaused(call, true)),
        Route.post("/queues/{name}/resume", call -> setPaused(call, false)));
  }

  private static Response names(List<QueueView> queues) {
    ObjectNode body = Json.object();
    ArrayNode names = body.putArray("queues");
    ArrayNode paused = body.putArray("paused");
    for (QueueView queue : queues) {
      if (queue.paused() || LongStream.of(queue.jobs()).sum() > 0) {
        names.add(queue.name());
      }
      if (queue.paused()) {
        paused.add(queue.name());
      }
    }
    return Response.ok(body);
  }

  private CompletableFuture<Response> setPaused(Call call, boolean paused) {
    return queries.setPaused(call.path("name"), paused).thenApply(done -> Response.NO_CONTENT);
  }
}
