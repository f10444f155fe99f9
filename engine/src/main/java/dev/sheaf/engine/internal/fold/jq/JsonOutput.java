package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Checks that a value can be written as JSON and read back, and makes its numbers finite. */
final class JsonOutput {
  private static final int MAX_BYTES = 2_000_000;
  private static final int MAX_KEY_BYTES = 1_000_000;

  private final Meter meter = Meter.current();
  private final boolean respell;
  private long bytes;

  private JsonOutput(boolean respell) {
    this.respell = respell;
  }

  /**
   * As in jq's output, NaN becomes null and an infinity the largest double. What is still in the
   * place that it had in {@code before}, which has passed this check, is neither visited nor
   * counted.
   */
  static JsonNode of(JsonNode value, @Nullable JsonNode before) {
    return new JsonOutput(false).visit(value, before, 0);
  }

  /** For a value that becomes text. As in jq, a number's text does not depend on its spelling. */
  static JsonNode respelt(JsonNode value) {
    return new JsonOutput(true).visit(value, null, 0);
  }

  static String json(JsonNode value) {
    if (Numbers.isLong(value)) {
      Meter.charge(Meter.STEP);
      return Json.respelt(value).asText();
    }
    JsonOutput output = new JsonOutput(true);
    JsonNode finite = output.visit(value, null, 0);
    Meter.charge(6L * Meter.STEP + 2 * output.bytes);
    return Json.text(finite);
  }

  /** jq's {@code tostring}. */
  static String text(JsonNode value) {
    return value.isTextual() ? value.textValue() : json(value);
  }

  @SuppressWarnings("ReferenceEquality") // A part that a fold left alone is the very same node.
  private JsonNode visit(JsonNode value, @Nullable JsonNode before, int depth) {
    meter.spend(4);
    if (value == before) {
      return value;
    }
    if (value.isContainerNode()) {
      if (depth >= Json.MAX_NESTING) {
        throw new Meter.Exceeded("a value is nested more than " + Json.MAX_NESTING + " deep");
      }
      count(1 + Math.max(1, value.size()));
      return value.isArray() ? visitArray(value, before, depth) : visitObject(value, before, depth);
    }
    if (value.isNumber()) {
      return visitNumber(respell ? Json.respelt(value) : value);
    }
    count(value.isTextual() ? size(value.textValue()) : value.asText().length());
    return value;
  }

  @SuppressWarnings("ReferenceEquality") // Only a part that was replaced needs a copy around it.
  private JsonNode visitArray(JsonNode array, @Nullable JsonNode before, int depth) {
    ArrayNode copy = null;
    for (int i = 0; i < array.size(); i++) {
      JsonNode item = visit(array.get(i), before == null ? null : before.get(i), depth + 1);
      if (item != array.get(i)) {
        copy = copy == null ? MeteredValues.copyArray(array) : copy;
        copy.set(i, item);
      }
    }
    return copy == null ? array : copy;
  }

  @SuppressWarnings("ReferenceEquality") // Only a part that was replaced needs a copy around it.
  private JsonNode visitObject(JsonNode object, @Nullable JsonNode before, int depth) {
    ObjectNode copy = null;
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      long keyBytes = size(member.getKey());
      if (keyBytes > MAX_KEY_BYTES) {
        throw new Meter.Exceeded("an object key is longer than 1,000,000 bytes");
      }
      if (keyBytes > member.getKey().length() + 2
          && member.getKey().codePoints().anyMatch(JsonOutput::isHalf)) {
        throw new Meter.Exceeded("an object key holds half of a surrogate pair");
      }
      count(keyBytes + 1);
      JsonNode value =
          visit(member.getValue(), before == null ? null : before.get(member.getKey()), depth + 1);
      if (value != member.getValue()) {
        copy = copy == null ? MeteredValues.copyObject(object) : copy;
        copy.set(member.getKey(), value);
      }
    }
    return copy == null ? object : copy;
  }

  private JsonNode visitNumber(JsonNode number) {
    if (!Numbers.isFinite(number)) {
      double value = number.doubleValue();
      return Double.isNaN(value)
          ? visit(MeteredValues.NULL, null, 0)
          : visitNumber(Numbers.ofDouble(Math.copySign(Double.MAX_VALUE, value)));
    }
    meter.spend(4 + 4 * Numbers.cost(number));
    int length = number.asText().length();
    if (length > Json.MAX_NUMBER_LENGTH
        || (number.isBigDecimal() && !Numbers.hasUsableExponent(number.decimalValue()))) {
      throw new Meter.Exceeded("a number has more than 1,000 characters or too large an exponent");
    }
    count(length);
    return number;
  }

  private long size(String text) {
    meter.spend(2 + text.length() / 2);
    long size = 2;
    int i = 0;
    while (i < text.length()) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      if (c < 0x80) {
        size += c == '"' || c == '\\' || c == '\n' || c == '\t' || c == '\r' ? 2 : c < ' ' ? 6 : 1;
      } else {
        size += c < 0x800 ? 2 : isHalf(c) ? 6 : c < 0x10000 ? 3 : 4;
      }
    }
    return size;
  }

  /** Half a surrogate pair is written as an escape, which Jackson reads back only in a value. */
  private static boolean isHalf(int point) {
    return point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
  }

  private void count(long more) {
    bytes += more;
    if (bytes > MAX_BYTES) {
      throw new Meter.Exceeded("a value is larger than 2,000,000 bytes as JSON");
    }
  }
}
