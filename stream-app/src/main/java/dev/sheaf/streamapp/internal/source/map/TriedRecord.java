package dev.sheaf.streamapp.internal.source.map;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.engine.internal.route.Rejections;
import dev.sheaf.engine.internal.stage.Origin;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;

/**
 * What a source would make of one record.
 *
 * @param enqueues those that the service would accept, as the expression gave them
 */
public record TriedRecord(Origin origin, List<byte[]> enqueues, List<Fault> faults) {
  /** {@code text} is the refused enqueue, or the record's value if it gave none. */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Fault(Refusal refusal, byte[] text) {}

  /** As {@code sheaf_source_records_total} would count it. */
  public String outcome() {
    return !faults.isEmpty() ? "rejected" : enqueues.isEmpty() ? "skipped" : "enqueued";
  }

  /** Each of {@code rejected} is what the rejected topic would get. */
  public ObjectNode toJson() {
    ObjectNode json =
        Json.object()
            .put("source", origin.source())
            .put("topic", origin.topic())
            .put("partition", origin.partition())
            .put("offset", origin.offset())
            .put("outcome", outcome());
    ArrayNode accepted = json.putArray("enqueues");
    enqueues.forEach(enqueue -> accepted.add(Json.read(enqueue)));
    ArrayNode rejected = json.putArray("rejected");
    faults.forEach(
        fault -> rejected.add(Json.read(Rejections.record(origin, fault.text(), fault.refusal()))));
    return json;
  }
}
