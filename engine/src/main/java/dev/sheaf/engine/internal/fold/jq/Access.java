package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Map;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Output;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.ArrayIndexPath;
import net.thisptr.jackson.jq.path.ArrayRangeIndexPath;
import net.thisptr.jackson.jq.path.ObjectFieldPath;
import net.thisptr.jackson.jq.path.Path;
import net.thisptr.jackson.jq.path.RootPath;
import org.jspecify.annotations.Nullable;

/** Reads parts of a value. A key is a string, a number, or a slice {@code {start, end}}. */
final class Access {
  /** Positions {@code from} up to, but without, {@code to}. */
  record Slice(int from, int to) {
    static Slice of(JsonNode key, int size) throws JqError {
      int from = (int) Math.floor(bound(key.path("start"), 0, size));
      return new Slice(from, Math.max(from, (int) Math.ceil(bound(key.path("end"), size, size))));
    }

    private static double bound(JsonNode bound, int absent, int size) throws JqError {
      double at = bound.isNull() ? absent : Numbers.toDouble(bound);
      return Double.isNaN(at) ? absent : Math.max(0, Math.min(size, at < 0 ? at + size : at));
    }
  }

  private Access() {}

  static JsonNode sliceKey(JsonNode start, JsonNode end) {
    ObjectNode key = MeteredValues.object();
    MeteredValues.put(key, "start", start);
    MeteredValues.put(key, "end", end);
    return key;
  }

  static boolean fits(JsonNode value, JsonNode key) {
    return switch (key.getNodeType()) {
      case STRING -> value.isObject() || value.isNull();
      case NUMBER -> value.isArray() || value.isNull();
      case ARRAY -> value.isArray();
      case OBJECT ->
          (value.isArray() || value.isTextual() || value.isNull())
              && isBound(key.path("start"))
              && isBound(key.path("end"));
      default -> false;
    };
  }

  static void checkFits(JsonNode value, JsonNode key) throws JqError {
    if (!fits(value, key)) {
      throw new JqError(
          "Cannot index " + MeteredValues.type(value) + " with " + JqError.describe(key));
    }
  }

  static JsonNode get(JsonNode value, JsonNode key) throws JqError {
    checkFits(value, key);
    if (value.isNull()) {
      return value;
    }
    if (key.isArray()) {
      return Search.indices(value, key);
    }
    if (key.isObject()) {
      return slice(value, key);
    }
    JsonNode found =
        key.isTextual() ? value.get(MeteredValues.key(key)) : value.get(position(value, key));
    return found == null ? MeteredValues.NULL : found;
  }

  static JsonNode getPath(JsonNode value, JsonNode keys) throws JqError {
    JsonNode found = value;
    for (JsonNode key : checkPath(keys)) {
      found = get(found, key);
    }
    return found;
  }

  /** Counts from the end if the key is negative. The result may lie outside the array. */
  static int position(JsonNode array, JsonNode key) throws JqError {
    double at = Numbers.toDouble(key);
    return Double.isNaN(at) ? -1 : (int) at < 0 ? (int) at + array.size() : (int) at;
  }

  static JsonNode checkPath(JsonNode keys) throws JqError {
    Meter.checkNesting(MeteredValues.list(keys, "a path").size());
    Meter.charge(8L * keys.size());
    return keys;
  }

  /** The path one key further; null while no path is being followed. */
  static @Nullable Path extend(@Nullable Path path, JsonNode key) {
    if (path == null || key.isArray()) {
      return null;
    }
    if (key.isObject()) {
      return new ArrayRangeIndexPath(path, key.get("start"), key.get("end"));
    }
    return key.isTextual()
        ? new ObjectFieldPath(path, key.textValue())
        : new ArrayIndexPath(path, key);
  }

  static JsonNode keys(Path path) throws JsonQueryException {
    ArrayNode keys = MeteredValues.array(0);
    path.toJsonNode(keys);
    for (JsonNode key : keys) {
      Meter.charge(key.isObject() ? 3 * Meter.STEP : 0);
    }
    return checkPath(keys);
  }

  /** Gives the path, as an array of keys, of each output of {@code target}. */
  static void paths(Expression target, Scope scope, JsonNode in, Output out)
      throws JsonQueryException {
    target.apply(
        scope,
        in,
        RootPath.getInstance(),
        (value, path) -> {
          if (path == null) {
            throw new JqError(
                "Invalid path expression with result "
                    + JqError.describe(value)
                    + "; a path starts at the input, as in $existing | .a += 1");
          }
          out.emit(keys(path));
        },
        false);
  }

  static void children(JsonNode value, @Nullable Path path, PathOutput out)
      throws JsonQueryException {
    if (value.isArray()) {
      for (int i = 0; i < value.size(); i++) {
        out.emit(value.get(i), ArrayIndexPath.chainIfNotNull(path, i));
      }
    } else {
      for (Map.Entry<String, JsonNode> member : value.properties()) {
        out.emit(member.getValue(), ObjectFieldPath.chainIfNotNull(path, member.getKey()));
      }
    }
  }

  /** jq's {@code ..}. */
  static void descend(JsonNode value, @Nullable Path path, PathOutput out)
      throws JsonQueryException {
    Meter meter = Meter.current();
    meter.enter(1, 2);
    out.emit(value, path);
    children(value, path, (child, at) -> descend(child, at, out));
    meter.leave(2);
  }

  private static boolean isBound(JsonNode bound) {
    return bound.isNull() || bound.isNumber();
  }

  private static JsonNode slice(JsonNode value, JsonNode key) throws JqError {
    if (value.isArray()) {
      Slice slice = Slice.of(key, value.size());
      return MeteredValues.append(MeteredValues.array(0), value, slice.from(), slice.to());
    }
    String text = value.textValue();
    Meter.charge(text.length());
    Slice slice = Slice.of(key, text.codePointCount(0, text.length()));
    int from = text.offsetByCodePoints(0, slice.from());
    return MeteredValues.substring(
        text, from, text.offsetByCodePoints(from, slice.to() - slice.from()));
  }
}
