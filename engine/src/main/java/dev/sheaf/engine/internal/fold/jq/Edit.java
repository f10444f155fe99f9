package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/**
 * A series of changes to one value, which itself stays untouched. A container is copied when it is
 * first changed and then changed in place, so {@code .[] += 1} takes linear time.
 */
final class Edit {
  /** Copies that nothing else refers to. Every container around such a copy is one too. */
  private Set<JsonNode> owned = noCopies();

  private JsonNode root;

  Edit(JsonNode root) {
    this.root = root;
  }

  JsonNode result() {
    return root;
  }

  JsonNode get(JsonNode keys) throws JqError {
    JsonNode value = Access.getPath(root, keys);
    if (value.isContainerNode()
        && (owned.contains(value) || keys.path(keys.size() - 1).isObject())) {
      // The caller may now keep the value, or put it in two places.
      owned = noCopies();
    }
    return value;
  }

  Edit set(JsonNode keys, JsonNode value) throws JqError {
    root = set(root, Access.checkPath(keys), 0, value);
    return this;
  }

  private JsonNode set(JsonNode node, JsonNode keys, int depth, JsonNode value) throws JqError {
    if (depth == keys.size()) {
      return value;
    }
    JsonNode key = keys.get(depth);
    JsonNode child = set(Access.get(node, key), keys, depth + 1, value);
    if (key.isTextual()) {
      ObjectNode object =
          owned.contains(node) ? (ObjectNode) node : own(MeteredValues.copyObject(node));
      MeteredValues.put(object, key.textValue(), child);
      return object;
    }
    return key.isNumber()
        ? setItem(node, Access.position(node, key), child)
        : splice(node, key, child);
  }

  private JsonNode setItem(JsonNode node, int at, JsonNode item) throws JqError {
    if (at < 0) {
      throw new JqError("Out of bounds negative array index");
    }
    ArrayNode array = owned.contains(node) ? (ArrayNode) node : own(MeteredValues.copyArray(node));
    Meter.charge(4 * Math.max(1, (long) at - array.size()));
    while (array.size() <= at) {
      array.addNull();
    }
    array.set(at, item);
    return array;
  }

  private JsonNode splice(JsonNode node, JsonNode key, JsonNode items) throws JqError {
    if (key.isArray() || node.isTextual() || !items.isArray()) {
      throw new JqError("Only a slice of an array can be assigned, and only another array");
    }
    Access.Slice slice = Access.Slice.of(key, node.size());
    ArrayNode spliced = MeteredValues.append(MeteredValues.array(0), node, 0, slice.from());
    MeteredValues.append(spliced, items, 0, items.size());
    owned = noCopies();
    return MeteredValues.append(spliced, node, slice.to(), node.size());
  }

  private <T extends JsonNode> T own(T copy) {
    Meter.charge(Meter.STEP);
    owned.add(copy);
    return copy;
  }

  private static Set<JsonNode> noCopies() {
    Meter.charge(Meter.STEP);
    return Collections.newSetFromMap(new IdentityHashMap<>(4));
  }
}
