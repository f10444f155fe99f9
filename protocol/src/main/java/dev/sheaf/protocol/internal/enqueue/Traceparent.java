package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A W3C trace context: a trace's id, the id of a span in it, and flags. A later version of that
 * standard is read as far as version 00 goes, as the standard asks.
 */
public record Traceparent(long traceHigh, long traceLow, long span, byte flags) {
  /** Of the enqueue's field, and of the Kafka and HTTP headers. */
  public static final String NAME = "traceparent";

  /** Of its text. */
  public static final int LENGTH = 55;

  private static final HexFormat HEX = HexFormat.of();

  /** Throws a {@link Refusal} of {@code field} if the text is malformed. */
  public static Traceparent parse(String field, String text) {
    Traceparent parsed = ofText(text);
    if (parsed == null) {
      throw Refusal.of(
          field,
          "must be a W3C trace context: 00, a trace id of 32 lowercase hex digits, a span id of 16 and"
              + " flags of 2, joined by dashes, with neither id all zeros; not "
              + Json.quote(text));
    }
    return parsed;
  }

  /** Null if the header is absent or malformed. Its sender may not even know that it is there. */
  public static @Nullable Traceparent ofHeader(@Nullable String value) {
    return value == null ? null : ofText(value.strip());
  }

  /** Null if the text is malformed. */
  public static @Nullable Traceparent ofText(String text) {
    if (text.length() < LENGTH
        || (text.length() > LENGTH && (text.startsWith("00") || text.charAt(LENGTH) != '-'))
        || text.startsWith("ff")) {
      return null;
    }
    for (int at = 0; at < LENGTH; at++) {
      char c = text.charAt(at);
      boolean isDigit = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
      if ((at == 2 || at == 35 || at == 52) ? c != '-' : !isDigit) {
        return null;
      }
    }
    Traceparent parsed =
        new Traceparent(
            HexFormat.fromHexDigitsToLong(text, 3, 19),
            HexFormat.fromHexDigitsToLong(text, 19, 35),
            HexFormat.fromHexDigitsToLong(text, 36, 52),
            (byte) HexFormat.fromHexDigits(text, 53, LENGTH));
    return (parsed.traceHigh | parsed.traceLow) == 0 || parsed.span == 0 ? null : parsed;
  }

  /**
   * Gives an enqueue this context, unless it has its own. Other JSON is left for the parser to
   * refuse.
   */
  public JsonNode fill(JsonNode enqueue) {
    return enqueue instanceof ObjectNode fields && !fields.hasNonNull(NAME)
        ? fields.put(NAME, toString())
        : enqueue;
  }

  public String traceId() {
    return HEX.toHexDigits(traceHigh) + HEX.toHexDigits(traceLow);
  }

  public String spanId() {
    return HEX.toHexDigits(span);
  }

  @Override
  public String toString() {
    return "00-" + traceId() + "-" + spanId() + "-" + HEX.toHexDigits(flags);
  }
}
