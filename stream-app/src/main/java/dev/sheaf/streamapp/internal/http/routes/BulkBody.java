package dev.sheaf.streamapp.internal.http.routes;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.client.internal.text.JsonText;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.http.call.Call;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import java.util.List;

/** The enqueues of a bulk request. Those of a large body stay text until each is asked for. */
final class BulkBody {
  private static final String JOBS = "jobs";
  private static final int MAX_JOBS = 10_000;

  /** The body, its list, and an enqueue. */
  private static final int LEVELS_AROUND_PAYLOAD = 3;

  private final JsonNode jobs;

  BulkBody(Call call) {
    JsonNode list = new Fields("", call.enqueues(BulkBody::outline), List.of(JOBS)).get(JOBS);
    if (list == null || !list.isArray()) {
      throw Refusal.of(JOBS, "must be an array of enqueues");
    }
    checkCount(list.size());
    jobs = list;
  }

  int size() {
    return jobs.size();
  }

  /** Throws {@link Refusal}. */
  JsonNode get(int index) {
    JsonText text = JsonText.in(jobs.get(index));
    return text == null ? jobs.get(index) : EnqueueText.tree(text);
  }

  private static JsonNode outline(byte[] json) {
    if (json.length <= Limits.ENQUEUE_BYTES) {
      return EnqueueParser.tree(json, 0, json.length);
    }
    JsonText body = JsonText.parse(json, LEVELS_AROUND_PAYLOAD);
    if (!body.isObject()) {
      throw new HttpFailure(400, "the body must be an object");
    }
    ObjectNode outline = Json.object();
    for (JsonText.Child member : body.children()) {
      JsonText value = member.value();
      String name = requireNonNull(member.name()).tree().asText();
      outline.set(name, name.equals(JOBS) && value.isArray() ? elements(value) : value.node());
      if (!name.equals(JOBS)) {
        break; // One unknown field is enough for a refusal.
      }
    }
    return outline;
  }

  private static ArrayNode elements(JsonText list) {
    ArrayNode elements = Json.array();
    int count = 0;
    for (JsonText.Child element : list.children()) {
      if (++count <= MAX_JOBS) {
        elements.add(element.value().node());
      }
    }
    checkCount(count);
    return elements;
  }

  private static void checkCount(int count) {
    if (count > MAX_JOBS) {
      throw new HttpFailure(413, "jobs has " + count + " enqueues; the limit is " + MAX_JOBS);
    }
  }
}
