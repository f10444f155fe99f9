package dev.sheaf.protocol.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A value of a configuration file, with the line on which it and each of its members begin.
 *
 * @param line for a member, that of its name
 */
record Located(JsonNode value, int line, Map<String, Located> members) {
  /** No valid configuration is half as deep. */
  private static final int MAX_DEPTH = 16;

  static Located scalar(JsonNode value, int line) {
    return new Located(value, line, Map.of());
  }

  static Located object(int line, int depth) {
    return new Located(Json.object(), withinDepth(line, depth), new LinkedHashMap<>());
  }

  static Located list(int line, int depth) {
    return new Located(Json.array(), withinDepth(line, depth), Map.of());
  }

  /** Refuses a repeated name, since keeping either value would drop the other. */
  void put(String name, Located member) {
    Located earlier = members.put(name, member);
    if (earlier != null) {
      throw new ConfigFault(
          member.line, Json.quote(name) + " is repeated; it is also on line " + earlier.line);
    }
    ((ObjectNode) value).set(name, member.value);
  }

  void add(Located element) {
    ((ArrayNode) value).add(element.value);
  }

  /** The line of a field such as {@code rate.per}, or else of the nearest value around it. */
  int lineOf(String field) {
    // A name may itself hold dots.
    for (int end = field.length(); end >= 0; end = field.lastIndexOf('.', end - 1)) {
      Located member = members.get(field.substring(0, end));
      if (member != null) {
        return end == field.length() ? member.line : member.lineOf(field.substring(end + 1));
      }
    }
    return line;
  }

  private static int withinDepth(int line, int depth) {
    if (depth > MAX_DEPTH) {
      throw new ConfigFault(line, "values are nested more than " + MAX_DEPTH + " deep");
    }
    return line;
  }
}
