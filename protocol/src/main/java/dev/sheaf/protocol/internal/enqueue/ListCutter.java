package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a payload's JSON into the text before its batch list, the list's items, and the text after
 * it. A batch can then take more items without parsing anything.
 */
public final class ListCutter {
  private static final int LISTS_NAMED = 5;

  private final ByteArrayOutputStream out = new ByteArrayOutputStream(128);
  private final SerializerProvider serializers = Json.MAPPER.getSerializerProviderInstance();
  private final List<JsonPath.Step> steps;
  private final int[] ends;

  private ListCutter(JsonPath path, int items) {
    this.steps = path.steps();
    this.ends = new int[items + 1];
  }

  /** Refuses a payload that has no list at {@code path}, naming the lists that it has. */
  public static Payload.Listed cut(JsonNode payload, JsonPath path) {
    JsonNode list = path.find(payload);
    if (list == null || !list.isArray()) {
      throw noList(payload, path, list);
    }
    return new ListCutter(path, list.size()).cut(payload);
  }

  private Payload.Listed cut(JsonNode payload) {
    try (JsonGenerator json = Json.MAPPER.getFactory().createGenerator(out)) {
      write(json, payload, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] bytes = out.toByteArray();
    List<byte[]> items = new ArrayList<>(ends.length - 1);
    for (int i = 1; i < ends.length; i++) {
      items.add(Arrays.copyOfRange(bytes, ends[i - 1] + (i > 1 ? 1 : 0), ends[i]));
    }
    return new Payload.Listed(
        Arrays.copyOf(bytes, ends[0]),
        items,
        Arrays.copyOfRange(bytes, ends[ends.length - 1], bytes.length));
  }

  private void write(JsonGenerator json, JsonNode value, int depth) throws IOException {
    if (depth == steps.size()) {
      json.writeStartArray();
      ends[0] = out.size() + json.getOutputBuffered();
      for (int i = 0; i < value.size(); i++) {
        value.get(i).serialize(json, serializers);
        ends[i + 1] = out.size() + json.getOutputBuffered();
      }
      json.writeEndArray();
    } else if (value.isObject()) {
      json.writeStartObject();
      for (Map.Entry<String, JsonNode> member : value.properties()) {
        json.writeFieldName(member.getKey());
        child(json, member.getValue(), depth, member.getKey().equals(steps.get(depth).name()));
      }
      json.writeEndObject();
    } else {
      json.writeStartArray();
      for (int i = 0; i < value.size(); i++) {
        child(json, value.get(i), depth, i == steps.get(depth).index());
      }
      json.writeEndArray();
    }
  }

  private void child(JsonGenerator json, JsonNode value, int depth, boolean onPath)
      throws IOException {
    if (onPath) {
      write(json, value, depth + 1);
    } else {
      value.serialize(json, serializers);
    }
  }

  private static Refusal noList(JsonNode payload, JsonPath path, @Nullable JsonNode found) {
    List<String> lists = new ArrayList<>();
    findLists(payload, JsonPath.ROOT, lists);
    return Refusal.of(
        "batch.path",
        Json.quote(path.toString())
            + (found == null
                ? " matches nothing in the payload"
                : " holds " + Json.show(found) + ", which is not a list")
            + switch (lists.size()) {
              case 0 -> "; the payload has no list at all";
              case 1 -> "; it has a list at " + lists.get(0);
              default -> "; it has lists at " + String.join(", ", lists);
            });
  }

  /** Looks inside an array only at its first element, which stands for the rest. */
  private static void findLists(JsonNode value, JsonPath at, List<String> lists) {
    if (lists.size() == LISTS_NAMED) {
      return;
    }
    if (value.isArray()) {
      lists.add(Json.quote(at.toString()));
      if (!value.isEmpty()) {
        findLists(value.get(0), at.then(new JsonPath.Step(null, 0)), lists);
      }
    }
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      if (member.getValue().isContainerNode()) {
        findLists(member.getValue(), at.then(new JsonPath.Step(member.getKey(), 0)), lists);
      }
    }
  }
}
