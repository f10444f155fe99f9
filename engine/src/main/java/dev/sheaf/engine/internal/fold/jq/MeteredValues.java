package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;
import net.thisptr.jackson.jq.internal.misc.JsonNodeUtils;

/** Makes, copies and unwraps values, paying for each allocation first. */
final class MeteredValues {
  static final JsonNode NULL = NullNode.getInstance();

  /** The longest string that a run may build. */
  static final int MAX_TEXT = 2_000_000;

  private MeteredValues() {}

  static String type(JsonNode value) {
    return JsonNodeUtils.typeOf(value);
  }

  static boolean isTrue(JsonNode value) {
    return JsonNodeUtils.asBoolean(value);
  }

  static ArrayNode array(long size) {
    Meter.charge(Meter.STEP + 2 * size);
    return Json.MAPPER.getNodeFactory().arrayNode((int) size);
  }

  static ArrayNode array(List<JsonNode> items) {
    return array(items.size()).addAll(items);
  }

  static ArrayNode append(ArrayNode target, JsonNode source, int from, int to) {
    Meter.charge(2L * (to - from));
    for (int i = from; i < to; i++) {
      target.add(source.get(i));
    }
    return target;
  }

  static ArrayNode copyArray(JsonNode source) {
    return append(array(0), source, 0, source.size());
  }

  static ObjectNode object() {
    Meter.charge(2L * Meter.STEP);
    return Json.object();
  }

  static void put(ObjectNode target, String key, JsonNode value) {
    Meter.charge(12 + key.length() / 4);
    target.set(key, value);
  }

  static ObjectNode putAll(ObjectNode target, JsonNode source) {
    source.properties().forEach(member -> put(target, member.getKey(), member.getValue()));
    return target;
  }

  static ObjectNode copyObject(JsonNode source) {
    return putAll(object(), source);
  }

  /** Call before building a string of this length. */
  static void reserveText(long length) {
    checkText(length);
    Meter.charge(Meter.STEP + length);
  }

  static void append(StringBuilder target, String text) {
    checkText((long) target.length() + text.length());
    Meter.charge(4L + text.length());
    target.append(text);
  }

  static JsonNode substring(String text, int from, int to) {
    reserveText(to - from);
    return TextNode.valueOf(text.substring(from, to));
  }

  /** The text of a string that {@code function} is about to read. */
  static String text(JsonNode value, String function) throws JqError {
    if (!value.isTextual()) {
      throw JqError.of(value, "is not a string, which " + function + " needs");
    }
    Meter.scan(value.textValue());
    return value.textValue();
  }

  static JsonNode list(JsonNode value, String function) throws JqError {
    if (!value.isArray()) {
      throw JqError.of(value, "is not an array, which " + function + " needs");
    }
    Meter.charge(value.size());
    return value;
  }

  /** The items of an array or the values of an object. */
  static JsonNode iterable(JsonNode value) throws JqError {
    if (!value.isContainerNode()) {
      throw new JqError("Cannot iterate over " + JqError.describe(value));
    }
    Meter.charge(2L * value.size());
    return value;
  }

  static String key(JsonNode key) throws JqError {
    if (!key.isTextual()) {
      throw new JqError("Cannot use " + JqError.describe(key) + " as object key");
    }
    Meter.scan(key.textValue());
    return key.textValue();
  }

  private static void checkText(long length) {
    if (length > MAX_TEXT) {
      throw new Meter.Exceeded("a string would be longer than 2,000,000 characters");
    }
  }
}
