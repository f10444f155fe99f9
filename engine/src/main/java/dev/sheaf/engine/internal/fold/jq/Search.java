package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import java.util.Map;

/** Finds one value in another. Each search is quadratic at worst, and pays for that. */
final class Search {
  private Search() {}

  static JsonNode split(JsonNode input, JsonNode separator) throws JqError {
    String text = MeteredValues.text(input, "split");
    String mark = MeteredValues.text(separator, "split");
    payForSearch(text, mark);
    ArrayNode parts = MeteredValues.array(0);
    int from = 0;
    while (!text.isEmpty() && from < text.length() + (mark.isEmpty() ? 0 : 1)) {
      int found = mark.isEmpty() ? text.offsetByCodePoints(from, 1) : text.indexOf(mark, from);
      int to = found < 0 ? text.length() : found;
      parts.add(MeteredValues.substring(text, from, to));
      from = to + mark.length();
    }
    return parts;
  }

  /** Where {@code wanted} starts in a string (counted in code points) or an array. */
  static JsonNode indices(JsonNode input, JsonNode wanted) throws JqError {
    if (input.isNull()) {
      return input;
    }
    if (input.isArray()) {
      return inArray(input, wanted.isArray() ? wanted : MeteredValues.array(1).add(wanted));
    }
    String text = MeteredValues.text(input, "indices");
    String part = MeteredValues.text(wanted, "indices");
    payForSearch(text, part);
    ArrayNode found = MeteredValues.array(0);
    int counted = 0;
    int points = 0;
    int at = part.isEmpty() ? -1 : text.indexOf(part);
    while (at >= 0) {
      Meter.charge(8);
      points += text.codePointCount(counted, at);
      counted = at;
      found.add(points);
      at = text.indexOf(part, at + 1);
    }
    return found;
  }

  static JsonNode contains(JsonNode whole, JsonNode part) throws JqError {
    if (whole.getNodeType() != part.getNodeType()) {
      throw JqError.of(
          whole, "and " + JqError.describe(part) + " cannot have their containment checked");
    }
    return BooleanNode.valueOf(contains(whole, part, new MeteredOrder(), 0));
  }

  private static boolean contains(JsonNode whole, JsonNode part, MeteredOrder order, int depth) {
    Meter.checkNesting(depth);
    Meter.charge(8);
    if (whole.isObject() && part.isObject()) {
      for (Map.Entry<String, JsonNode> member : part.properties()) {
        Meter.scan(member.getKey());
        JsonNode value = whole.get(member.getKey());
        if (value == null || !contains(value, member.getValue(), order, depth + 1)) {
          return false;
        }
      }
      return true;
    }
    if (whole.isArray() && part.isArray()) {
      boolean found = true;
      for (int p = 0; found && p < part.size(); p++) {
        found = false;
        for (int w = 0; !found && w < whole.size(); w++) {
          found = contains(whole.get(w), part.get(p), order, depth + 1);
        }
      }
      return found;
    }
    if (whole.isTextual() && part.isTextual()) {
      payForSearch(whole.textValue(), part.textValue());
      return whole.textValue().contains(part.textValue());
    }
    return order.compare(whole, part) == 0;
  }

  private static JsonNode inArray(JsonNode array, JsonNode run) {
    MeteredOrder order = new MeteredOrder();
    ArrayNode found = MeteredValues.array(0);
    for (int at = 0; !run.isEmpty() && at + run.size() <= array.size(); at++) {
      int same = 0;
      while (same < run.size() && order.compare(array.get(at + same), run.get(same)) == 0) {
        same++;
      }
      if (same == run.size()) {
        found.add(at);
      }
    }
    return found;
  }

  private static void payForSearch(String text, String part) {
    long starts = Math.max(0, text.length() - part.length() + 1);
    Meter.charge(starts * (1L + part.length()) / 4);
  }
}
