package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The whole numbers from {@code low} to {@code high}, inclusive. */
public record Range(long low, long high) {
  private static final Pattern TEXT = Pattern.compile("(\\d{1,18})?(\\.\\.(\\d{1,18})?)?");

  /** Reads {@code N}, {@code A..B}, {@code A..} or {@code ..B}. Throws {@link Refusal}. */
  static Range parse(String field, String text) {
    Matcher parts = TEXT.matcher(text.strip());
    if (!parts.matches() || (parts.group(1) == null && parts.group(3) == null)) {
      throw Refusal.of(
          field, "must be N, A..B, A.. or ..B in whole numbers, not " + Json.quote(text));
    }
    String high = parts.group(parts.group(2) == null ? 1 : 3);
    Range range =
        new Range(
            parts.group(1) == null ? 0 : Long.parseLong(parts.group(1)),
            high == null ? Long.MAX_VALUE : Long.parseLong(high));
    if (range.low > range.high) {
      throw Refusal.of(field, Json.quote(text) + " ends before it starts");
    }
    return range;
  }

  public boolean includes(long value) {
    return low <= value && value <= high;
  }
}
