package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.JsonOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * {@link JsonOrder}, paid for as it goes: values share their parts, so one that was cheap to build
 * can be vast to compare. An instance serves one operation and sorts each object's members once.
 */
final class MeteredOrder implements Comparator<JsonNode> {
  private record Members(List<String> names, List<JsonNode> values) {}

  private final Meter meter = Meter.current();
  private final IdentityHashMap<JsonNode, Members> sorted = new IdentityHashMap<>(2);

  static int of(JsonNode a, JsonNode b) {
    return new MeteredOrder().compare(a, b);
  }

  List<String> names(JsonNode object) {
    return members(object).names();
  }

  @Override
  public int compare(JsonNode a, JsonNode b) {
    return compare(a, b, 0);
  }

  private int compare(JsonNode a, JsonNode b, int depth) {
    Meter.checkNesting(depth);
    meter.spend(6);
    if (a.isArray() && b.isArray()) {
      for (int i = 0; i < Math.min(a.size(), b.size()); i++) {
        int order = compare(a.get(i), b.get(i), depth + 1);
        if (order != 0) {
          return order;
        }
      }
      return Integer.compare(a.size(), b.size());
    }
    if (a.isObject() && b.isObject()) {
      return compareMembers(members(a), members(b), depth);
    }
    if (a.isTextual() && b.isTextual()) {
      return compareText(a.textValue(), b.textValue());
    }
    if (a.isNumber() && b.isNumber()) {
      meter.spend(Numbers.cost(a) + Numbers.cost(b));
    }
    return JsonOrder.compare(a, b);
  }

  private int compareText(String a, String b) {
    meter.spend(1 + Math.min(a.length(), b.length()) / 2);
    return JsonOrder.compareText(a, b);
  }

  private int compareMembers(Members a, Members b, int depth) {
    meter.spend(8);
    int shared = Math.min(a.names().size(), b.names().size());
    int order = 0;
    for (int i = 0; order == 0 && i < shared; i++) {
      order = compareText(a.names().get(i), b.names().get(i));
    }
    if (order == 0) {
      order = Integer.compare(a.names().size(), b.names().size());
    }
    for (int i = 0; order == 0 && i < shared; i++) {
      order = compare(a.values().get(i), b.values().get(i), depth + 1);
    }
    return order;
  }

  private Members members(JsonNode object) {
    Members members = sorted.get(object);
    if (members == null) {
      meter.spend(3L * Meter.STEP + 8L * object.size());
      List<String> names = new ArrayList<>(object.size());
      object.fieldNames().forEachRemaining(names::add);
      names.sort(
          (a, b) -> {
            meter.spend(4);
            return compareText(a, b);
          });
      List<JsonNode> values = new ArrayList<>(names.size());
      for (String name : names) {
        Meter.scan(name);
        values.add(object.get(name));
      }
      members = new Members(names, values);
      sorted.put(object, members);
    }
    return members;
  }
}
