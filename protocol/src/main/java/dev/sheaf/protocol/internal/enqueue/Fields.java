package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the fields of one JSON object as text, numbers, times and so on. A field that is null
 * counts as absent. An unknown field or a bad value throws a {@link Refusal} that names it.
 */
public final class Fields {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,30}(\\.\\d{1,30})?");

  private final JsonNode object;
  private final String prefix;

  /** {@code name} is the object's own field, or empty at the top. Refuses unknown fields. */
  public Fields(String name, JsonNode object, List<String> known) {
    this.object = object;
    this.prefix = name.isEmpty() ? "" : name + ".";
    if (!object.isObject()) {
      throw Refusal.of(name, "must be a JSON object, not " + Json.show(object));
    }
    for (Map.Entry<String, JsonNode> member : object.properties()) {
      if (!known.contains(member.getKey())) {
        String field = prefix + member.getKey();
        throw new Refusal(
            Refusal.Kind.INVALID,
            field,
            "unknown field "
                + Json.quote(field)
                + "; "
                + Suggestion.of(
                    member.getKey(), known, "fields", each -> Json.quote(prefix + each)));
      }
    }
  }

  /** A number, or a string that holds one. */
  static @Nullable BigDecimal numberIn(JsonNode value) {
    if (value.isNumber()) {
      return value.decimalValue();
    }
    String text = value.isTextual() ? value.textValue().strip() : "";
    return NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
  }

  /** An item's index in a batch, spelt as any whole number may be. Null if it is none. */
  public static @Nullable Integer itemIndex(JsonNode value) {
    BigDecimal number = within(value, 0, Limits.BATCH_LIMIT - 1);
    return number == null || number.stripTrailingZeros().scale() > 0 ? null : number.intValue();
  }

  public @Nullable JsonNode get(String field) {
    JsonNode value = object.get(field);
    return value == null || value.isNull() ? null : value;
  }

  public boolean has(String field) {
    return get(field) != null;
  }

  public @Nullable String text(String field) {
    JsonNode value = get(field);
    if (value != null && !value.isTextual()) {
      throw refuse(field, "must be a string, not " + Json.show(value));
    }
    return value == null ? null : value.textValue();
  }

  public boolean flag(String field) {
    JsonNode value = get(field);
    if (value != null && !value.isBoolean()) {
      throw refuse(field, "must be true or false, not " + Json.show(value));
    }
    return value != null && value.booleanValue();
  }

  public long integer(String field, long min, long max, long absent) {
    JsonNode value = get(field);
    if (value == null) {
      return absent;
    }
    BigDecimal number = within(value, min, max);
    if (number == null || number.stripTrailingZeros().scale() > 0) {
      throw refuse(
          field, "must be a whole number from " + min + " to " + max + ", not " + Json.show(value));
    }
    return number.signum() == 0 ? 0 : number.longValueExact();
  }

  public double number(String field, long min, long max, double absent) {
    JsonNode value = get(field);
    if (value == null) {
      return absent;
    }
    BigDecimal number = within(value, min, max);
    if (number == null) {
      throw refuse(
          field, "must be a number from " + min + " to " + max + ", not " + Json.show(value));
    }
    return number.doubleValue();
  }

  /** In milliseconds. */
  public long duration(String field, long absent) {
    return parsed(field, "duration", absent, Fields::millis);
  }

  /** A duration. Throws {@link IllegalArgumentException} with the cause. */
  public static long millis(JsonNode value) {
    return within(value, 0, 0) != null ? 0 : Durations.parse(value.asText());
  }

  /** In epoch milliseconds. */
  public long time(String field, long absent) {
    return parsed(field, "time", absent, Times::parse);
  }

  public Refusal refuse(String field, String problem) {
    return Refusal.of(prefix + field, problem);
  }

  private long parsed(String field, String what, long absent, ToLongFunction<JsonNode> parser) {
    JsonNode value = get(field);
    if (value == null) {
      return absent;
    }
    try {
      return parser.applyAsLong(value);
    } catch (IllegalArgumentException e) {
      throw refuse(field, Json.show(value) + " is not a valid " + what + ": " + e.getMessage());
    }
  }

  private static @Nullable BigDecimal within(JsonNode value, long min, long max) {
    BigDecimal number = numberIn(value);
    return number != null
            && number.compareTo(BigDecimal.valueOf(min)) >= 0
            && number.compareTo(BigDecimal.valueOf(max)) <= 0
        ? number
        : null;
  }
}
