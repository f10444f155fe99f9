package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Response;
import dev.sheaf.streamapp.internal.http.call.Route;
import dev.sheaf.streamapp.internal.source.SourceListing;
import dev.sheaf.streamapp.internal.source.SourceStatus;
import java.util.List;

/** Says how the sources are doing. They are changed through the configuration. */
public final class SourceRoutes implements AutoCloseable {
  private final KafkaClients kafka;
  private final BlockingCalls calls = new BlockingCalls("sources");

  public SourceRoutes(KafkaClients kafka) {
    this.kafka = kafka;
  }

  public List<Route> routes() {
    return List.of(Route.read("/sources", call -> calls.later(this::list)));
  }

  @Override
  public void close() {
    calls.close();
  }

  private Response list() {
    ObjectNode json = Json.object();
    json.putArray("sources")
        .addAll(SourceListing.read(kafka).stream().map(SourceStatus::toJson).toList());
    return Response.ok(json);
  }
}
