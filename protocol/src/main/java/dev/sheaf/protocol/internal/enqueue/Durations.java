package dev.sheaf.protocol.internal.enqueue;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Durations as users write them: {@code 250ms}, {@code 1h30m}, {@code PT15S}, {@code 0}. */
public final class Durations {
  private static final Pattern PART =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,9})?) ?(ms|s|m|h|d) ?");
  private static final List<String> UNITS = List.of("d", "h", "m", "s", "ms");
  private static final long[] UNIT_MS = {86_400_000, 3_600_000, 60_000, 1_000, 1};

  private Durations() {}

  /** In milliseconds, rounded up. Throws {@link IllegalArgumentException} with the cause. */
  public static long parse(String written) {
    String text = written.strip();
    if (text.equals("0")) {
      return 0;
    }
    BigDecimal millis = text.regionMatches(true, 0, "P", 0, 1) ? iso(text) : sum(text);
    if (millis.signum() < 0 || millis.compareTo(BigDecimal.valueOf(Limits.DURATION_MS)) > 0) {
      throw new IllegalArgumentException("it must be from 0 to 100 years");
    }
    return millis.setScale(0, RoundingMode.CEILING).longValueExact();
  }

  /** The shortest text that {@link #parse} reads back as {@code millis}. */
  public static String format(long millis) {
    StringBuilder text = new StringBuilder();
    long rest = millis;
    for (int i = 0; i < UNIT_MS.length; i++) {
      if (rest >= UNIT_MS[i]) {
        text.append(rest / UNIT_MS[i]).append(UNITS.get(i));
        rest %= UNIT_MS[i];
      }
    }
    return text.isEmpty() ? "0" : text.toString();
  }

  private static BigDecimal iso(String text) {
    try {
      Duration duration = Duration.parse(text);
      return BigDecimal.valueOf(duration.toSeconds())
          .add(BigDecimal.valueOf(duration.toNanosPart(), 9))
          .movePointRight(3);
    } catch (DateTimeParseException e) {
      throw malformed();
    }
  }

  private static BigDecimal sum(String text) {
    Matcher part = PART.matcher(text);
    BigDecimal millis = BigDecimal.ZERO;
    int lastUnit = -1;
    do {
      if (!part.lookingAt() || UNITS.indexOf(part.group(2)) <= lastUnit) {
        throw malformed();
      }
      lastUnit = UNITS.indexOf(part.group(2));
      millis =
          millis.add(new BigDecimal(part.group(1)).multiply(BigDecimal.valueOf(UNIT_MS[lastUnit])));
      part.region(part.end(), text.length());
    } while (part.regionStart() < text.length());
    return millis;
  }

  private static IllegalArgumentException malformed() {
    return new IllegalArgumentException(
        "write a number and a unit, as in 250ms, 15s, 10m, 1h30m, 2d or PT15S");
  }
}
