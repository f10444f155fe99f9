package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import net.thisptr.jackson.jq.Output;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** Builtins on arrays and objects. All compare exactly. */
final class CollectionBuiltins {
  private record Keyed(JsonNode key, JsonNode item) {}

  private interface ByKey {
    JsonNode apply(List<Keyed> items, MeteredOrder order);
  }

  private CollectionBuiltins() {}

  static void addTo(Builtins table) {
    table.filter("length", CollectionBuiltins::length);
    table.filter("keys", in -> keys(in, true));
    table.filter("keys_unsorted", in -> keys(in, false));
    table.binary("has", CollectionBuiltins::has);
    table.binary("contains", Search::contains);
    table.binary("indices", Search::indices);
    table.filter("add", in -> Operators.sum(MeteredValues.iterable(in)));
    table.filter("reverse", CollectionBuiltins::reverse);
    table.binary("flatten", CollectionBuiltins::flatten);
    table.filter("to_entries", CollectionBuiltins::toEntries);
    table.filter("from_entries", CollectionBuiltins::fromEntries);
    table.add("map/1", CollectionBuiltins::map);
    table.add("walk/1", call -> walk(call, call.in(), call::emit));
    byKey(
        table,
        "sort",
        (items, order) ->
            MeteredValues.array(sort(items, order).stream().map(Keyed::item).toList()));
    byKey(table, "unique", (items, order) -> group(items, order, true));
    byKey(table, "min", (items, order) -> extreme(items, order, false));
    byKey(table, "max", (items, order) -> extreme(items, order, true));
    table.add(
        "group_by/1", call -> call.emit(group(keyed(call, "group_by"), new MeteredOrder(), false)));
  }

  private static void byKey(Builtins table, String name, ByKey operation) {
    Builtins.Builtin builtin =
        call -> call.emit(operation.apply(keyed(call, name), new MeteredOrder()));
    table.add(name + "/0", builtin);
    table.add(name + "_by/1", builtin);
  }

  private static List<Keyed> keyed(BuiltinCall call, String name) throws JsonQueryException {
    Meter.charge(4L * Meter.STEP + 8L * MeteredValues.list(call.in(), name).size());
    List<Keyed> items = new ArrayList<>(call.in().size());
    boolean single = !call.args().isEmpty();
    for (JsonNode item : call.in()) {
      JsonNode key = call.args().isEmpty() ? item : call.collect(0, item);
      single &= key.size() == 1;
      items.add(new Keyed(key, item));
    }
    if (single) {
      // Lists of one key order as the keys do, which are cheaper to compare.
      items.replaceAll(each -> new Keyed(each.key().get(0), each.item()));
    }
    return items;
  }

  private static List<Keyed> sort(List<Keyed> items, MeteredOrder order) {
    items.sort(Comparator.comparing(Keyed::key, order));
    return items;
  }

  private static JsonNode group(List<Keyed> items, MeteredOrder order, boolean firstOnly) {
    ArrayNode groups = MeteredValues.array(0);
    ArrayNode group = groups;
    Keyed previous = null;
    for (Keyed each : sort(items, order)) {
      if (previous == null || order.compare(previous.key(), each.key()) != 0) {
        if (!firstOnly) {
          group = MeteredValues.array(1);
          groups.add(group);
        }
        group.add(each.item());
      } else if (!firstOnly) {
        group.add(each.item());
      }
      previous = each;
    }
    return groups;
  }

  /** As in jq, a tie goes to the first minimum and to the last maximum. */
  private static JsonNode extreme(List<Keyed> items, MeteredOrder order, boolean max) {
    Keyed best = null;
    for (Keyed each : items) {
      if (best == null || (order.compare(each.key(), best.key()) >= 0) == max) {
        best = each;
      }
    }
    return best == null ? MeteredValues.NULL : best.item();
  }

  private static JsonNode length(JsonNode in) throws JqError {
    return switch (in.getNodeType()) {
      case BOOLEAN -> throw JqError.of(in, "has no length");
      case NUMBER -> Numbers.abs(in);
      case STRING ->
          Numbers.of(MeteredValues.text(in, "length").codePointCount(0, in.textValue().length()));
      default -> Numbers.of(in.size());
    };
  }

  private static JsonNode keys(JsonNode in, boolean sorted) throws JqError {
    if (!in.isContainerNode()) {
      throw JqError.of(in, "has no keys");
    }
    Meter.charge(6L * in.size());
    ArrayNode keys = MeteredValues.array(in.size());
    if (in.isArray()) {
      IntStream.range(0, in.size()).forEach(keys::add);
    } else {
      (sorted ? new MeteredOrder().names(in).iterator() : in.fieldNames())
          .forEachRemaining(keys::add);
    }
    return keys;
  }

  private static JsonNode has(JsonNode in, JsonNode key) throws JqError {
    if (in.isArray() && key.isNumber()) {
      double at = Numbers.toDouble(key);
      return BooleanNode.valueOf(at >= 0 && at < in.size());
    }
    if (in.isNull() || (in.isObject() && key.isTextual())) {
      return BooleanNode.valueOf(in.isObject() && in.has(MeteredValues.key(key)));
    }
    throw new JqError(
        "Cannot check whether "
            + MeteredValues.type(in)
            + " has a "
            + MeteredValues.type(key)
            + " key");
  }

  private static JsonNode reverse(JsonNode in) throws JqError {
    ArrayNode reversed =
        MeteredValues.array(in.isNull() ? 0 : MeteredValues.list(in, "reverse").size());
    for (int i = in.size() - 1; i >= 0; i--) {
      reversed.add(in.get(i));
    }
    return reversed;
  }

  private static JsonNode flatten(JsonNode in, JsonNode levels) throws JqError {
    double limit = Numbers.toDouble(levels);
    if (limit < 0) {
      throw new JqError("flatten depth must not be negative");
    }
    ArrayNode flat = MeteredValues.array(0);
    flattenInto(flat, MeteredValues.iterable(in), 0, limit);
    return flat;
  }

  private static void flattenInto(ArrayNode flat, JsonNode items, int depth, double limit) {
    Meter.checkNesting(depth);
    Meter.charge(4L * items.size());
    for (JsonNode item : items) {
      if (item.isArray() && depth < limit) {
        flattenInto(flat, item, depth + 1, limit);
      } else {
        flat.add(item);
      }
    }
  }

  private static JsonNode toEntries(JsonNode in) throws JqError {
    ArrayNode entries = MeteredValues.array(in.size());
    for (JsonNode key : keys(in, false)) {
      ObjectNode entry = MeteredValues.object();
      MeteredValues.put(entry, "key", key);
      MeteredValues.put(entry, "value", Access.get(in, key));
      entries.add(entry);
    }
    return entries;
  }

  private static JsonNode fromEntries(JsonNode in) throws JqError {
    ObjectNode object = MeteredValues.object();
    for (JsonNode entry : MeteredValues.iterable(in)) {
      JsonNode key = MeteredValues.NULL;
      for (String name : List.of("key", "Key", "name", "Name")) {
        key = MeteredValues.isTrue(key) ? key : Access.get(entry, TextNode.valueOf(name));
      }
      JsonNode value = Access.get(entry, TextNode.valueOf(entry.has("value") ? "value" : "Value"));
      MeteredValues.put(object, MeteredValues.key(key), value);
    }
    return object;
  }

  private static void map(BuiltinCall call) throws JsonQueryException {
    ArrayNode mapped = MeteredValues.array(0);
    for (JsonNode item : MeteredValues.iterable(call.in())) {
      call.each(0, item, mapped::add);
    }
    call.emit(mapped);
  }

  private static void walk(BuiltinCall call, JsonNode value, Output out) throws JsonQueryException {
    Meter meter = Meter.current();
    meter.enter(2, 2);
    JsonNode rebuilt = value;
    if (value.isArray()) {
      ArrayNode items = MeteredValues.array(value.size());
      for (JsonNode item : value) {
        walk(call, item, items::add);
      }
      rebuilt = items;
    } else if (value.isObject()) {
      ObjectNode members = MeteredValues.object();
      for (Map.Entry<String, JsonNode> member : value.properties()) {
        walk(
            call,
            member.getValue(),
            result -> {
              if (!members.has(member.getKey())) {
                MeteredValues.put(members, member.getKey(), result);
              } else {
                Meter.scan(member.getKey());
              }
            });
      }
      rebuilt = members;
    }
    call.each(0, rebuilt, out);
    meter.leave(2);
  }
}
