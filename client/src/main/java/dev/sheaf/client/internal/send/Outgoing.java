package dev.sheaf.client.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.ListCutter;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A checked enqueue, as the text to send.
 *
 * @param parts one enqueue, or several if its list is too long for one record
 */
public record Outgoing(List<byte[]> parts, @Nullable String orderKey, boolean customFold) {
  /** Throws {@link Refusal}. */
  public static Outgoing of(JsonNode json, long now) {
    ValidEnqueue enqueue = EnqueueParser.parse(json, now);
    BatchRule.ListForm list = enqueue.policy().listForm();
    byte[] text = Json.bytes(json);
    List<byte[]> parts;
    if (text.length > Limits.ENQUEUE_BYTES && list != null) {
      parts = cut(json, list);
      parts.forEach(part -> EnqueueParser.parse(part, 0, part.length, now));
    } else {
      EnqueueParser.checkSize("the enqueue", text.length);
      EnqueueParser.checkSizes(enqueue);
      parts = List.of(text);
    }
    return new Outgoing(parts, enqueue.policy().orderKey(), enqueue.hasCustomFold());
  }

  private static List<byte[]> cut(JsonNode json, BatchRule.ListForm list) {
    List<JsonPath.Step> steps = new ArrayList<>(List.of(new JsonPath.Step("payload", 0)));
    steps.addAll(JsonPath.parse(list.path()).steps());
    Payload.Listed whole = ListCutter.cut(json, new JsonPath(steps));
    List<Payload.Listed> parts =
        whole.split(list.limit() * Limits.BATCHES_FROM_CONTRIBUTION, Limits.ENQUEUE_BYTES);
    long bytes = 0;
    for (Payload.Listed part : parts) {
      EnqueueParser.checkSize("the enqueue, even with only one item,", part.size());
      bytes += part.size();
    }
    if (bytes > 2L * whole.size() + Limits.BYTES_FROM_CONTRIBUTION) {
      EnqueueParser.checkSize("the enqueue, which is mostly outside its list,", whole.size());
    }
    return parts.stream().map(Payload::json).toList();
  }
}
