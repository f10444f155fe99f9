package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Removes many paths in one pass. Every path refers to the value as it was before. */
final class Deletion {
  private Deletion() {}

  static JsonNode apply(JsonNode value, Iterable<JsonNode> paths) throws JqError {
    List<JsonNode> checked = new ArrayList<>();
    for (JsonNode path : paths) {
      Meter.charge(4);
      checked.add(Access.checkPath(path));
    }
    JsonNode rest = without(value, checked, 0);
    return rest == null ? MeteredValues.NULL : rest;
  }

  /** Null if one of the paths ends at this value. */
  private static @Nullable JsonNode without(JsonNode value, List<JsonNode> paths, int depth)
      throws JqError {
    for (JsonNode path : paths) {
      if (path.size() == depth) {
        return null;
      }
    }
    if (paths.isEmpty() || value.isNull()) {
      return value;
    }
    for (JsonNode path : paths) {
      Meter.charge(Meter.STEP);
      JsonNode key = path.get(depth);
      Access.checkFits(value, key);
      if (value.isTextual() || key.isArray() || (key.isObject() && path.size() > depth + 1)) {
        throw new JqError("Cannot delete from a string or from within a slice");
      }
    }
    return value.isObject() ? fromObject(value, paths, depth) : fromArray(value, paths, depth);
  }

  private static JsonNode fromObject(JsonNode object, List<JsonNode> paths, int depth)
      throws JqError {
    Map<String, List<JsonNode>> byKey = new HashMap<>();
    for (JsonNode path : paths) {
      byKey.computeIfAbsent(MeteredValues.key(path.get(depth)), key -> new ArrayList<>()).add(path);
    }
    ObjectNode kept = MeteredValues.object();
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      List<JsonNode> inside = byKey.getOrDefault(member.getKey(), List.of());
      JsonNode rest = without(member.getValue(), inside, depth + 1);
      if (rest != null) {
        MeteredValues.put(kept, member.getKey(), rest);
      }
    }
    return kept;
  }

  private static JsonNode fromArray(JsonNode array, List<JsonNode> paths, int depth)
      throws JqError {
    Map<Integer, List<JsonNode>> byPosition = new HashMap<>();
    BitSet sliced = new BitSet();
    for (JsonNode path : paths) {
      JsonNode key = path.get(depth);
      if (key.isObject()) {
        Access.Slice slice = Access.Slice.of(key, array.size());
        Meter.charge(slice.to() / 64);
        sliced.set(slice.from(), slice.to());
      } else {
        byPosition.computeIfAbsent(Access.position(array, key), at -> new ArrayList<>()).add(path);
      }
    }
    Meter.charge(4L * array.size());
    ArrayNode kept = MeteredValues.array(0);
    for (int i = sliced.nextClearBit(0); i < array.size(); i = sliced.nextClearBit(i + 1)) {
      JsonNode rest = without(array.get(i), byPosition.getOrDefault(i, List.of()), depth + 1);
      if (rest != null) {
        kept.add(rest);
      }
    }
    return kept;
  }
}
