package dev.sheaf.protocol.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One place in a JSON value, written as in jq: {@code .}, {@code .a.b}, {@code .items[0]}, {@code
 * .["odd.key"]}.
 */
public record JsonPath(List<Step> steps) {
  public static final JsonPath ROOT = new JsonPath(List.of());

  /** More elements than fit an enqueue. */
  private static final int MAX_PADDING = 1_000_000;

  /** A member's name, or else an array index. */
  public record Step(@Nullable String name, int index) {
    public @Nullable JsonNode in(JsonNode value) {
      return name != null ? value.get(name) : value.get(index);
    }
  }

  /** Throws {@link IllegalArgumentException} with the cause if {@code text} is no such path. */
  public static JsonPath parse(String text) {
    return new PathScanner(text).path();
  }

  public @Nullable JsonNode find(JsonNode root) {
    JsonNode value = root;
    for (int i = 0; i < steps.size() && value != null; i++) {
      value = steps.get(i).in(value);
    }
    return value;
  }

  /** A small value that has an empty list at this path. */
  public JsonNode emptyList() {
    JsonNode value = Json.array();
    for (int i = steps.size() - 1; i >= 0; i--) {
      Step step = steps.get(i);
      value =
          step.name() != null
              ? Json.object().set(step.name(), value)
              : Json.array()
                  .addAll(Collections.nCopies(Math.min(step.index(), MAX_PADDING) + 1, value));
    }
    return value;
  }

  /** Whether this leads to the other's value, or into it. */
  public boolean startsWith(JsonPath other) {
    return steps.size() >= other.steps.size()
        && steps.subList(0, other.steps.size()).equals(other.steps);
  }

  public JsonPath then(Step step) {
    List<Step> longer = new ArrayList<>(steps);
    longer.add(step);
    return new JsonPath(List.copyOf(longer));
  }

  /** The one spelling that all equal paths share. It is valid jq. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (Step step : steps) {
      String name = step.name();
      if (name != null && PathScanner.isIdentifier(name)) {
        text.append('.').append(name);
      } else {
        text.append(text.isEmpty() ? ".[" : "[")
            .append(name == null ? String.valueOf(step.index()) : Json.text(TextNode.valueOf(name)))
            .append(']');
      }
    }
    return text.isEmpty() ? "." : text.toString();
  }
}
