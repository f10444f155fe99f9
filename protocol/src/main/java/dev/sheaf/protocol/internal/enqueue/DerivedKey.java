package dev.sheaf.protocol.internal.enqueue;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonOrder;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A key derived from a payload: the type, a colon, and the SHA-256 of the payload as compact JSON
 * with sorted members and a comma after every member and element. Numbers are {@link Json#respelt},
 * so {@code 1e-06} and {@code 0.000001} give one key.
 */
public final class DerivedKey {
  /** Which places of a payload make its key: only these, or all but these. */
  public record Recipe(boolean only, List<JsonPath> paths) {}

  private static final byte[] DIGITS = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);
  private static final List<String> FIELDS = List.of("only", "except");
  private static final ThreadLocal<MessageDigest> SHA_256 =
      ThreadLocal.withInitial(DerivedKey::sha256);

  private final ByteArrayOutputStream out = new ByteArrayOutputStream(64);
  private final SerializerProvider serializers = Json.MAPPER.getSerializerProviderInstance();

  private DerivedKey() {}

  /**
   * The key that {@code spec} gives: a string as it is, or else one derived as {@code only} or
   * {@code except} says. The value at {@code list} is left out unless {@code only} names it.
   */
  static String from(
      String field, JsonNode spec, String type, JsonNode payload, @Nullable JsonPath list) {
    if (spec.isTextual()) {
      return Names.key(field, spec.textValue());
    }
    Recipe recipe = recipe(field, spec, list);
    return recipe.only
        ? without(type, pick(payload, recipe.paths), List.of())
        : without(type, payload, recipe.paths);
  }

  /** What a {@code spec} that is no string says. Throws {@link Refusal}. */
  public static Recipe recipe(String field, JsonNode spec, @Nullable JsonPath list) {
    if (!spec.isObject()) {
      throw Refusal.of(
          field,
          "must be a string, {\"only\":[paths]} or {\"except\":[paths]}, not " + Json.show(spec));
    }
    Fields fields = new Fields(field, spec, FIELDS);
    JsonNode only = fields.get("only");
    JsonNode except = fields.get("except");
    if (only != null && except != null) {
      throw Refusal.of(field, "may have \"only\" or \"except\", not both");
    }
    if (only != null) {
      return new Recipe(true, paths(field + ".only", only));
    }
    List<JsonPath> left = except == null ? new ArrayList<>() : paths(field + ".except", except);
    if (list != null) {
      left.add(list);
    }
    return new Recipe(false, left);
  }

  static String without(String type, JsonNode payload, List<JsonPath> paths) {
    DerivedKey key = new DerivedKey();
    try (JsonGenerator json = Json.MAPPER.getFactory().createGenerator(key.out)) {
      json.setRootValueSeparator(null);
      key.write(json, paths.contains(JsonPath.ROOT) ? NullNode.instance : payload, paths, 0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return ofText(type, key.out.toByteArray());
  }

  /** The key for a payload that has been written as this class says. */
  public static String ofText(String type, byte[] text) {
    byte[] digest = SHA_256.get().digest(text);
    // HexFormat takes longer than the digest does.
    byte[] hex = new byte[2 * digest.length];
    for (int i = 0; i < digest.length; i++) {
      hex[2 * i] = DIGITS[(digest[i] >> 4) & 0xF];
      hex[2 * i + 1] = DIGITS[digest[i] & 0xF];
    }
    return type + ":" + new String(hex, StandardCharsets.ISO_8859_1);
  }

  /** Parses the path in {@code field}, or refuses it. */
  public static JsonPath path(String field, String text) {
    try {
      return JsonPath.parse(Names.key(field, text));
    } catch (IllegalArgumentException e) {
      throw Refusal.of(field, Json.quote(text) + " is not a path: " + e.getMessage());
    }
  }

  private static List<JsonPath> paths(String field, JsonNode list) {
    if (!list.isArray() || list.size() > Limits.KEY_PATHS) {
      throw Refusal.of(
          field,
          "must be a list of at most " + Limits.KEY_PATHS + " paths, not " + Json.show(list));
    }
    List<JsonPath> paths = new ArrayList<>();
    for (JsonNode text : list) {
      if (!text.isTextual()) {
        throw Refusal.of(field, "must hold paths such as \".id\", not " + Json.show(text));
      }
      paths.add(path(field, text.textValue()));
    }
    return paths;
  }

  private static JsonNode pick(JsonNode payload, List<JsonPath> paths) {
    List<JsonPath> found = paths.stream().filter(path -> path.find(payload) != null).toList();
    return found.isEmpty() ? Json.object() : pick(payload, found, 0);
  }

  /** Keeps what lies on or under {@code paths}. As in jq, skipped elements become null. */
  private static JsonNode pick(JsonNode value, List<JsonPath> paths, int depth) {
    if (anyEndsAt(paths, depth)) {
      return value;
    }
    ObjectNode object = Json.object();
    ArrayNode array = Json.array();
    for (JsonPath.Step step : paths.stream().map(p -> p.steps().get(depth)).distinct().toList()) {
      JsonNode kept = pick(requireNonNull(step.in(value)), through(paths, depth, step), depth + 1);
      if (step.name() != null) {
        object.set(step.name(), kept);
      } else {
        while (array.size() <= step.index()) {
          array.addNull();
        }
        array.set(step.index(), kept);
      }
    }
    return value.isObject() ? object : array;
  }

  private void write(JsonGenerator json, JsonNode value, List<JsonPath> left, int depth)
      throws IOException {
    if (value.isObject()) {
      json.writeRaw('{');
      for (String name : JsonOrder.sortedNames(value)) {
        writeChild(json, value.get(name), new JsonPath.Step(name, 0), left, depth);
      }
      json.writeRaw('}');
    } else if (value.isArray()) {
      json.writeRaw('[');
      for (int i = 0; i < value.size(); i++) {
        writeChild(json, value.get(i), new JsonPath.Step(null, i), left, depth);
      }
      json.writeRaw(']');
    } else {
      Json.respelt(value).serialize(json, serializers);
    }
  }

  private void writeChild(
      JsonGenerator json, JsonNode child, JsonPath.Step step, List<JsonPath> left, int depth)
      throws IOException {
    List<JsonPath> below = through(left, depth, step);
    if (anyEndsAt(below, depth + 1)) {
      return;
    }
    if (step.name() != null) {
      json.writeString(step.name());
      json.writeRaw(':');
    }
    write(json, child, below, depth + 1);
    json.writeRaw(',');
  }

  private static List<JsonPath> through(List<JsonPath> paths, int depth, JsonPath.Step step) {
    List<JsonPath> through = new ArrayList<>(0);
    for (JsonPath path : paths) {
      if (path.steps().size() > depth && path.steps().get(depth).equals(step)) {
        through.add(path);
      }
    }
    return through;
  }

  private static boolean anyEndsAt(List<JsonPath> paths, int depth) {
    for (JsonPath path : paths) {
      if (path.steps().size() == depth) {
        return true;
      }
    }
    return false;
  }

  public static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM must have SHA-256", e);
    }
  }
}
