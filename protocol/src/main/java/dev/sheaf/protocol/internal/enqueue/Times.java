package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;

/** Points in time as users write them: with an offset or a zone, or in epoch milliseconds. */
public final class Times {
  /** Below this, in 1973, an epoch time is far more likely to be in seconds. */
  private static final long FIRST_MS = 100_000_000_000L;

  /** The end of the year 9999. */
  public static final long LAST_MS = 253_402_300_799_999L;

  private Times() {}

  /** In epoch milliseconds. Throws {@link IllegalArgumentException} with the cause. */
  public static long parse(JsonNode value) {
    BigDecimal number = Fields.numberIn(value);
    if (number != null) {
      return epoch(number);
    }
    Instant instant = instant(value.asText());
    if (instant.getEpochSecond() < 0 || instant.getEpochSecond() > LAST_MS / 1000) {
      throw new IllegalArgumentException("it must lie between the years 1970 and 9999");
    }
    return Math.min(LAST_MS, instant.plusNanos(999_999).toEpochMilli());
  }

  private static Instant instant(String text) {
    try {
      return OffsetDateTime.parse(text.strip().replace(' ', 'T')).toInstant();
    } catch (DateTimeParseException notRfc3339) {
      return PrintedTime.parse(text);
    }
  }

  private static long epoch(BigDecimal number) {
    if (number.compareTo(BigDecimal.valueOf(FIRST_MS)) < 0) {
      throw new IllegalArgumentException("it looks like epoch seconds; give milliseconds");
    }
    if (number.compareTo(BigDecimal.valueOf(LAST_MS)) > 0) {
      throw new IllegalArgumentException("it looks like a unit finer than epoch milliseconds");
    }
    return number.setScale(0, RoundingMode.CEILING).longValueExact();
  }
}
