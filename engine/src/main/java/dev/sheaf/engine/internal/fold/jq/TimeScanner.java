package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sheaf.protocol.internal.json.Utf8;
import java.time.DayOfWeek;
import java.time.LocalDateTime;
import java.time.Month;
import java.util.Arrays;

/** {@code strptime}, as lenient as C's: a number may lack its zeros, and a name has any case. */
final class TimeScanner {
  private final JsonNode in;
  private final String text;
  private final String layout;
  private int at;

  /** Year, month from 0, day, hour, minute and second. What is not given is as in C. */
  private final int[] parts = {1900, 0, 0, 0, 0, 0};

  private boolean twelveHours;
  private boolean afternoon;
  private int dayOfYear;
  private int offsetSeconds;

  private TimeScanner(JsonNode in, String layout) throws JqError {
    this.in = in;
    this.text = MeteredValues.text(in, "strptime");
    this.layout = layout;
    Meter.charge(4L * Meter.STEP + text.length() + 4L * layout.length());
  }

  /** Gives a broken-down time. In {@code layout}, a letter follows each {@code %}. */
  static JsonNode parse(JsonNode in, String layout) throws JqError {
    return new TimeScanner(in, layout).parse();
  }

  private JsonNode parse() throws JqError {
    int next = 0;
    while (next < layout.length()) {
      char c = layout.charAt(next++);
      if (c == '%') {
        directive(layout.charAt(next++));
      } else if (Character.isWhitespace(c)) {
        skipSpace();
      } else {
        expect(take(String.valueOf(c), false));
      }
    }
    skipSpace();
    expect(at == text.length());
    if (twelveHours) {
      parts[3] = parts[3] % 12 + (afternoon ? 12 : 0);
    }
    ArrayNode given = MeteredValues.array(8);
    Arrays.stream(parts).forEach(given::add);
    if (dayOfYear > 0) {
      given.set(1, Numbers.of(0));
      given.set(2, Numbers.of(dayOfYear));
    }
    LocalDateTime time = TimeBuiltins.ofParts(given);
    ArrayNode utc = TimeBuiltins.brokenDown(time.minusSeconds(offsetSeconds));
    return offsetSeconds != 0 || dayOfYear > 0 ? utc : given.add(utc.get(6)).add(utc.get(7));
  }

  private void directive(char letter) throws JqError {
    Meter.charge(2L * Meter.STEP);
    switch (letter) {
      case 'Y' -> parts[0] = (int) number(4, 0, 9999);
      case 'y' -> parts[0] = 1969 + ((int) number(2, 0, 99) + 31) % 100;
      case 'm' -> parts[1] = (int) number(2, 1, 12) - 1;
      case 'b', 'B' -> parts[1] = name(Month.values());
      case 'd', 'e' -> parts[2] = (int) number(2, 1, 31);
      case 'j' -> dayOfYear = (int) number(3, 1, 366);
      case 'a', 'A' -> name(DayOfWeek.values());
      case 'H', 'I' -> {
        twelveHours = letter == 'I';
        parts[3] = (int) (twelveHours ? number(2, 1, 12) : number(2, 0, 23));
      }
      case 'p' -> {
        afternoon = take("PM", true);
        expect(afternoon || take("AM", true));
      }
      case 'M' -> parts[4] = (int) number(2, 0, 59);
      case 'S' -> parts[5] = (int) number(2, 0, 61);
      case 's' -> {
        JsonNode time =
            TimeBuiltins.brokenDown(
                TimeBuiltins.ofSeconds(Numbers.of(number(18, 0, Long.MAX_VALUE))));
        Arrays.setAll(parts, i -> time.get(i).intValue());
      }
      case 'z' -> offset();
      // Another zone's name is refused: jq would take its time for UTC.
      case 'Z' -> expect(take("UTC", false) || take("GMT", false) || take("Z", false));
      case '%' -> expect(take("%", false));
      default ->
          throw new JqError(
              "strptime knows only %Y %y %m %b %h %B %d %e %j %a %A %H %I %p %M %S %s %z %Z %F %T %R %D and %%");
    }
  }

  private void offset() throws JqError {
    skipSpace();
    if (take("Z", false)) {
      return;
    }
    boolean west = take("-", false);
    expect(west || take("+", false));
    long hours = number(2, 0, 23);
    long minutes = take(":", false) || isDigit() ? number(2, 0, 59) : 0;
    offsetSeconds = (int) ((west ? -60 : 60) * (60 * hours + minutes));
  }

  private long number(int mostDigits, long min, long max) throws JqError {
    skipSpace();
    int from = at;
    while (at - from < mostDigits && isDigit()) {
      at++;
    }
    expect(at > from);
    long number = Long.parseLong(text, from, at, 10);
    expect(number >= min && number <= max);
    return number;
  }

  /** An English name, whole or in three letters. Gives its index. */
  private int name(Enum<?>[] names) throws JqError {
    Meter.charge(6L * Meter.STEP);
    for (Enum<?> each : names) {
      if (take(each.name(), true) || take(each.name().substring(0, 3), true)) {
        return each.ordinal();
      }
    }
    throw mismatch();
  }

  private boolean take(String expected, boolean anyCase) {
    boolean found = text.regionMatches(anyCase, at, expected, 0, expected.length());
    at += found ? expected.length() : 0;
    return found;
  }

  private boolean isDigit() {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private void skipSpace() {
    while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
      at++;
    }
  }

  private void expect(boolean found) throws JqError {
    if (!found) {
      throw mismatch();
    }
  }

  private JqError mismatch() {
    return JqError.of(in, "does not match the format \"" + Utf8.shorten(layout, 60) + "\"");
  }
}
