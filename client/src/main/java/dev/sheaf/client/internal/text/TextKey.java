package dev.sheaf.client.internal.text;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonOrder;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The key that {@link DerivedKey} gives for a payload, worked out from its text in little memory.
 * {@code EnqueueTextTest} holds the two to the same keys.
 */
final class TextKey {
  private final MessageDigest hash = Sha256.start();

  private TextKey() {}

  /** {@code spec} has passed the parser. The value at {@code list} counts only if it names that. */
  static String of(JsonNode spec, String type, JsonText payload, @Nullable JsonPath list) {
    if (spec.isTextual()) {
      return spec.textValue();
    }
    TextKey key = new TextKey();
    if (spec.hasNonNull("only")) {
      List<JsonPath> found = paths(spec.get("only"));
      found.removeIf(path -> payload.find(path) == null);
      key.only(found.isEmpty() ? JsonText.of(Json.object()) : payload, found);
    } else {
      List<JsonPath> left = paths(spec.path("except"));
      if (list != null) {
        left.add(list);
      }
      key.except(left.contains(JsonPath.ROOT) ? JsonText.of(NullNode.instance) : payload, left);
    }
    return type + ":" + Sha256.finish(key.hash);
  }

  private void only(JsonText value, List<JsonPath> kept) {
    if (kept.contains(JsonPath.ROOT)) {
      except(value, List.of());
      return;
    }
    int last = kept.stream().mapToInt(path -> path.steps().get(0).index()).max().orElse(0);
    eachChild(
        value,
        child -> {
          List<JsonPath> below = below(kept, child);
          if (!below.isEmpty()) {
            member(child, () -> only(child.value(), below));
          } else if (value.isArray() && child.index() < last) {
            write("null,");
          }
        });
  }

  private void except(JsonText value, List<JsonPath> left) {
    if (value.isArray() || value.isObject()) {
      eachChild(
          value,
          child -> {
            List<JsonPath> below = below(left, child);
            if (!below.contains(JsonPath.ROOT)) {
              member(child, () -> except(child.value(), below));
            }
          });
    } else {
      hash.update(
          (hasOneSpelling(value) ? value : JsonText.of(Json.respelt(value.tree()))).bytes());
    }
  }

  private void eachChild(JsonText value, Consumer<JsonText.Child> action) {
    write(value.isArray() ? "[" : "{");
    if (value.isArray()) {
      value.children().forEach(action);
    } else {
      Map<String, JsonText.Child> members = new TreeMap<>(JsonOrder::compareText);
      value.children().forEach(child -> members.put(requireNonNull(child.step().name()), child));
      members.values().forEach(action);
    }
    write(value.isArray() ? "]" : "}");
  }

  private void member(JsonText.Child child, Runnable value) {
    if (child.name() != null) {
      hash.update(child.name().bytes());
      write(":");
    }
    value.run();
    write(",");
  }

  private void write(String ascii) {
    hash.update(ascii.getBytes(StandardCharsets.US_ASCII));
  }

  /** False of a number with a sign, an exponent, or a zero before its point. */
  private static boolean hasOneSpelling(JsonText scalar) {
    ByteBuffer bytes = scalar.bytes();
    byte first = bytes.get(0);
    if (scalar.isString() || first > '9' || scalar.size() == 1) {
      return true;
    }
    return first > '0' && IntStream.range(0, scalar.size()).allMatch(i -> bytes.get(i) <= '9');
  }

  /** What remains of the paths that lead through the child. */
  private static List<JsonPath> below(List<JsonPath> paths, JsonText.Child child) {
    if (paths.isEmpty()) {
      return paths;
    }
    JsonPath.Step step = child.step();
    return paths.stream()
        .map(JsonPath::steps)
        .filter(steps -> steps.get(0).equals(step))
        .map(steps -> new JsonPath(steps.subList(1, steps.size())))
        .toList();
  }

  private static List<JsonPath> paths(JsonNode texts) {
    List<JsonPath> paths = new ArrayList<>();
    texts.forEach(text -> paths.add(JsonPath.parse(text.textValue())));
    return paths;
  }
}
