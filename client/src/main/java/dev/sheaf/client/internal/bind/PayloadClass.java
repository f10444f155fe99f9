package dev.sheaf.client.internal.bind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.ClassUtil;
import dev.sheaf.client.internal.bind.Shape.Form;
import dev.sheaf.protocol.internal.enqueue.DerivedKey;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Suggestion;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Checks, before any enqueue, that a payload class has what a kind's paths name. Maps, trees,
 * polymorphic types and those with a serializer of their own may hold anything, and pass. The
 * checks throw {@link Refusal}.
 */
public record PayloadClass(Shape root) {
  /** There must be a list of {@code item} at {@code path}. */
  public void checkList(JsonPath path, Class<?> item) {
    Shape found = shapeAt("batch.path", path, (parent, step) -> lists(parent));
    if (found == null) {
      return;
    }
    if (found.form() != Form.LIST) {
      throw refuse(
          "batch.path", path, "is a %s in %s, not a list".formatted(name(found), name(root)));
    }
    Class<?> held = boxed(found.content().rawClass());
    if (item != JsonNode.class
        && found.content().form() != Form.OPEN
        && !boxed(item).isAssignableFrom(held)) {
      throw refuse(
          "batch.path",
          path,
          "is a list of " + held.getSimpleName() + ", not of " + item.getSimpleName());
    }
  }

  /**
   * Each path of a derived key must exist. The service skips a path that matches nothing, so a
   * misspelt one would give different payloads the same key.
   */
  public void checkKey(String field, JsonNode key) {
    for (Map.Entry<String, JsonNode> paths : key.properties()) {
      String name = field + "." + paths.getKey();
      for (JsonNode path : paths.getValue()) {
        shapeAt(name, DerivedKey.path(name, path.asText()), PayloadClass::suggestion);
      }
    }
  }

  /** The path must exist, and lead to no list or map. */
  public void checkTenant(JsonPath path) {
    Shape found = shapeAt("tenant.path", path, PayloadClass::suggestion);
    if (found != null && found.form() != Form.FIXED) {
      throw refuse(
          "tenant.path",
          path,
          "is a %s in %s, not text or a number".formatted(name(found), name(root)));
    }
  }

  /** The items of the list at {@code list} must have the path of {@code dedup_by}. */
  public void checkDedupBy(JsonPath list, String itemPath) {
    String field = "batch.dedup_by";
    Shape found = shapeAt(field, list, PayloadClass::suggestion);
    if (found != null && found.form() == Form.LIST) {
      new PayloadClass(found.content())
          .shapeAt(field, DerivedKey.path(field, itemPath), PayloadClass::suggestion);
    }
  }

  /** Null if anything may be there. */
  private @Nullable Shape shapeAt(
      String field, JsonPath path, BiFunction<Shape, JsonPath.Step, String> hint) {
    Shape at = root;
    for (JsonPath.Step step : path.steps()) {
      if (at.form() == Form.OPEN) {
        return null;
      }
      Shape next = follow(at, step);
      if (next == null) {
        if (step.name() != null && at.unwraps()) {
          return null;
        }
        throw refuse(field, path, "matches nothing in " + name(root) + hint.apply(at, step));
      }
      at = next;
    }
    return at.form() == Form.OPEN ? null : at;
  }

  private static @Nullable Shape follow(Shape parent, JsonPath.Step step) {
    if (step.name() == null) {
      return parent.form() == Form.LIST ? parent.content() : null;
    }
    return parent.form() == Form.MAP ? parent.content() : parent.members().get(step.name());
  }

  private static String lists(Shape parent) {
    List<String> lists =
        parent.members().entrySet().stream()
            .filter(member -> member.getValue().form() == Form.LIST)
            .map(member -> Json.quote(member.getKey()))
            .toList();
    return "; "
        + name(parent)
        + (lists.isEmpty() ? " has no list" : " has a list named " + String.join(", ", lists));
  }

  private static String suggestion(Shape parent, JsonPath.Step step) {
    List<String> names = List.copyOf(parent.members().keySet());
    return step.name() == null || names.isEmpty()
        ? ""
        : "; " + Suggestion.of(step.name(), names, "fields", Json::quote);
  }

  private static String name(Shape shape) {
    return shape.rawClass().getSimpleName();
  }

  private static Class<?> boxed(Class<?> maybePrimitive) {
    return maybePrimitive.isPrimitive() ? ClassUtil.wrapperType(maybePrimitive) : maybePrimitive;
  }

  private static Refusal refuse(String field, JsonPath path, String problem) {
    return Refusal.of(field, Json.quote(path.toString()) + " " + problem);
  }
}
