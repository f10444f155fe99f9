package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an enqueue's {@code tenant}: a name, or a path to one in the payload. */
final class TenantField {
  private static final String FIELD = "tenant";

  private TenantField() {}

  /** {@code payload} is null if it is in chunks. */
  static @Nullable String parse(@Nullable JsonNode field, @Nullable JsonNode payload) {
    if (field == null) {
      return null;
    }
    if (!field.isObject()) {
      return name(field, FIELD, "must be text, a number or {\"path\": ...}, not ");
    }
    Fields fields = new Fields(FIELD, field, List.of("path"));
    String text = fields.text("path");
    if (text == null) {
      throw fields.refuse("path", "is required");
    }
    if (payload == null) {
      throw Refusal.of(
          FIELD,
          "must be given as a string with a payload_ref, since the service never reads that payload");
    }
    JsonNode found = DerivedKey.path("tenant.path", text).find(payload);
    if (found == null) {
      throw fields.refuse("path", Json.quote(text) + " matches nothing in the payload");
    }
    return name(found, "tenant.path", Json.quote(text) + " must hold text or a number, not ");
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
