package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** jq's binary operators. jackson-jq's own compare as doubles, wrap, and allocate without limit. */
final class Operators {
  interface Operator {
    JsonNode apply(JsonNode a, JsonNode b) throws JsonQueryException;
  }

  private Operators() {}

  static Operator named(String symbol) {
    return switch (symbol) {
      case "+" -> Operators::plus;
      case "-" -> Operators::minus;
      case "*" -> Operators::times;
      case "/" -> Operators::divide;
      case "%" -> Numbers::remainder;
      case "//" -> (a, b) -> MeteredValues.isTrue(a) ? a : b;
      case "==" -> comparison(order -> order == 0);
      case "!=" -> comparison(order -> order != 0);
      case "<" -> comparison(order -> order < 0);
      case "<=" -> comparison(order -> order <= 0);
      case ">" -> comparison(order -> order > 0);
      case ">=" -> comparison(order -> order >= 0);
      default -> throw new IllegalArgumentException("unknown operator " + symbol);
    };
  }

  /** Adds all the values, copying each of them once. */
  static JsonNode sum(Iterable<JsonNode> values) throws JqError {
    JsonNode total = MeteredValues.NULL;
    StringBuilder text = new StringBuilder();
    for (JsonNode value : values) {
      Meter.charge(4);
      if (value.isNull()) {
        continue;
      }
      if (total.isNull()) {
        total =
            value.isArray()
                ? MeteredValues.array(0)
                : value.isObject() ? MeteredValues.object() : value;
        if (value.isNumber() || value.isBoolean()) {
          continue;
        }
      }
      if (total instanceof ArrayNode array && value.isArray()) {
        MeteredValues.append(array, value, 0, value.size());
      } else if (total instanceof ObjectNode object && value.isObject()) {
        MeteredValues.putAll(object, value);
      } else if (total.isTextual() && value.isTextual()) {
        MeteredValues.append(text, value.textValue());
      } else if (total.isNumber() && value.isNumber()) {
        total = Numbers.add(total, value);
      } else {
        throw mismatch(total, value, "added");
      }
    }
    return total.isTextual() ? TextNode.valueOf(text.toString()) : total;
  }

  private static Operator comparison(IntPredicate test) {
    return (a, b) -> BooleanNode.valueOf(test.test(MeteredOrder.of(a, b)));
  }

  private static JsonNode plus(JsonNode a, JsonNode b) throws JqError {
    if (a.isNumber() && b.isNumber()) {
      return Numbers.add(a, b);
    }
    return a.isNull() ? b : b.isNull() ? a : sum(List.of(a, b));
  }

  private static JsonNode minus(JsonNode a, JsonNode b) throws JqError {
    if (a.isNumber() && b.isNumber()) {
      return Numbers.subtract(a, b);
    }
    if (!a.isArray() || !b.isArray()) {
      throw mismatch(a, b, "subtracted");
    }
    Meter.charge(2L * Meter.STEP + 8L * b.size() + 2L * a.size());
    Set<JsonNode> unwanted = new TreeSet<>(new MeteredOrder());
    b.forEach(unwanted::add);
    ArrayNode kept = MeteredValues.array(0);
    for (JsonNode item : a) {
      if (!unwanted.contains(item)) {
        kept.add(item);
      }
    }
    return kept;
  }

  private static JsonNode times(JsonNode a, JsonNode b) throws JqError {
    if (a.isNumber() && b.isNumber()) {
      return Numbers.multiply(a, b);
    }
    if (a.isObject() && b.isObject()) {
      return merge(a, b, 0);
    }
    if (a.isTextual() && b.isNumber()) {
      return repeat(a.textValue(), Numbers.toDouble(b));
    }
    if (a.isNumber() && b.isTextual()) {
      return repeat(b.textValue(), Numbers.toDouble(a));
    }
    throw mismatch(a, b, "multiplied");
  }

  private static JsonNode divide(JsonNode a, JsonNode b) throws JqError {
    if (a.isNumber() && b.isNumber()) {
      return Numbers.divide(a, b);
    }
    if (a.isTextual() && b.isTextual()) {
      return Search.split(a, b);
    }
    throw mismatch(a, b, "divided");
  }

  private static JsonNode repeat(String text, double times) {
    if (times < 0 || Double.isNaN(times)) {
      return MeteredValues.NULL;
    }
    int count = (int) times;
    MeteredValues.reserveText((long) text.length() * count);
    return TextNode.valueOf(text.repeat(count));
  }

  private static JsonNode merge(JsonNode a, JsonNode b, int depth) {
    Meter.checkNesting(depth);
    ObjectNode merged = MeteredValues.copyObject(a);
    for (Map.Entry<String, JsonNode> member : b.properties()) {
      JsonNode old = a.path(member.getKey());
      JsonNode value = member.getValue();
      boolean both = old.isObject() && value.isObject();
      MeteredValues.put(merged, member.getKey(), both ? merge(old, value, depth + 1) : value);
    }
    return merged;
  }

  private static JqError mismatch(JsonNode a, JsonNode b, String verb) {
    return JqError.of(a, "and " + JqError.describe(b) + " cannot be " + verb);
  }
}
