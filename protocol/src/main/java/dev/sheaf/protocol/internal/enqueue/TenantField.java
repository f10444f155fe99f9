package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an enqueue's {@code tenant}: a name, or a path to one in the payload. */
public final class TenantField {
  public static final String FIELD = "tenant";

  private TenantField() {}

  /** The path that the field gives, or null if it gives none. Throws {@link Refusal}. */
  public static @Nullable JsonPath pathOf(@Nullable JsonNode field) {
    if (field == null || !field.isObject()) {
      return null;
    }
    Fields fields = new Fields(FIELD, field, List.of("path"));
    String text = fields.text("path");
    if (text == null) {
      throw fields.refuse("path", "is required");
    }
    return DerivedKey.path("tenant.path", text);
  }

  /** The tenant that a payload names, given what it has at the path. Throws {@link Refusal}. */
  public static String found(JsonPath path, @Nullable JsonNode value) {
    if (value != null && value.isTextual() && !value.textValue().isEmpty()) {
      return Names.key(FIELD, value.textValue());
    }
    String shown = Json.quote(path.toString());
    if (value == null || value.isTextual()) {
      throw Refusal.of(
          "tenant.path",
          shown + (value == null ? " matches nothing in the payload" : " holds empty text"));
    }
    return name(value, "tenant.path", shown + " must hold text or a number, not ");
  }

  /** {@code payload} is null if it is in chunks. */
  static @Nullable String parse(@Nullable JsonNode field, @Nullable JsonNode payload) {
    JsonPath path = pathOf(field);
    if (path == null) {
      return field == null
          ? null
          : name(field, FIELD, "must be text, a number or {\"path\": ...}, not ");
    }
    if (payload == null) {
      throw Refusal.of(
          FIELD,
          "must be given as a string with a payload_ref, since the service never reads that payload");
    }
    return found(path, path.find(payload));
  }

  private static String name(JsonNode value, String field, String problem) {
    if (value.isTextual()) {
      return Names.key(FIELD, value.textValue());
    }
    if (!value.isNumber()) {
      throw Refusal.of(field, problem + Json.show(value));
    }
    BigDecimal number = value.decimalValue().stripTrailingZeros();
    // An exponent can stand for more digits than a name may have.
    return Names.key(
        FIELD,
        Math.abs((long) number.scale()) > Limits.NAME_BYTES
            ? number.toString()
            : number.toPlainString());
  }
}
