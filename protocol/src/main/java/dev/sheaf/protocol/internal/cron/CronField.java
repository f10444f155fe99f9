package dev.sheaf.protocol.internal.cron;

import dev.sheaf.protocol.internal.json.Json;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One field of a cron expression. Its text becomes a set of values, as the bits of a long. A
 * mistake throws {@link IllegalArgumentException} with the cause.
 */
enum CronField {
  SECOND("second", 0, 59),
  MINUTE("minute", 0, 59),
  HOUR("hour", 0, 23),
  /** Bit {@link #LAST_DAY} stands for the last day of any month. */
  DAY("day of the month", 1, 31),
  MONTH("month", 1, 12, Month.values()),
  /** See {@link #weekdayBit}. Sunday is both 0 and 7. */
  WEEKDAY("day of the week", 0, 7, DayOfWeek.values());

  static final int LAST_DAY = 0;

  /** The week that stands for the last seven days of any month. */
  static final int LAST_WEEK = 5;

  private static final Pattern NUMBER = Pattern.compile("\\d{1,9}");
  private static final Pattern ONE_WEEK = Pattern.compile("(\\w+)(?:#([1-5])|L)");

  private final String label;
  private final int min;
  private final int max;

  /** The names of the values from 1 on. */
  @SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
  private final List<String> names;

  CronField(String label, int min, int max, Enum<?>... names) {
    this.label = label;
    this.min = min;
    this.max = max;
    this.names = Stream.of(names).map(Enum::name).toList();
  }

  /** The bit of a day of the week within a week of the month, which is counted from 0. */
  static int weekdayBit(int week, int weekday) {
    return 7 * week + weekday % 7;
  }

  /** {@code text} is in upper case. */
  long parse(String text) {
    long bits = 0;
    for (String part : text.split(",", -1)) {
      bits |= part(part);
    }
    return bits;
  }

  private long part(String text) {
    if (this == DAY && text.equals("L")) {
      return 1L << LAST_DAY;
    }
    Matcher oneWeek = ONE_WEEK.matcher(text);
    if (this == WEEKDAY && oneWeek.matches()) {
      int week = oneWeek.group(2) == null ? LAST_WEEK : Integer.parseInt(oneWeek.group(2)) - 1;
      return 1L << weekdayBit(week, value(oneWeek.group(1)));
    }
    String[] stepped = text.split("/", 2);
    int step = stepped.length == 1 ? 1 : step(stepped[1]);
    if (stepped[0].equals("*") || (text.equals("?") && (this == DAY || this == WEEKDAY))) {
      return range(min, max, step);
    }
    String[] ends = stepped[0].split("-", 2);
    int first = value(ends[0]);
    if (this == WEEKDAY && ends[0].startsWith("SUN")) {
      first = 0;
    }
    if (ends.length == 1) {
      // With a step, the week ends on Saturday.
      int end = this == WEEKDAY ? Math.max(first, 6) : max;
      return range(first, stepped.length == 1 ? first : end, step);
    }
    int last = value(ends[1]);
    if (this == WEEKDAY && last % 7 == 0 && !ends[0].equals(ends[1])) {
      last = 7;
    } else if (ends[0].equals(ends[1])) {
      last = first;
    }
    if (first > last) {
      throw new IllegalArgumentException(
          "the range %s runs backwards; write %d-%d,%d-%d"
              .formatted(Json.quote(stepped[0]), first, max, min, last));
    }
    return range(first, last, step);
  }

  private long range(int first, int last, int step) {
    long bits = 0;
    for (int value = first; value <= last; value += step) {
      if (this == WEEKDAY) {
        for (int week = 0; week < LAST_WEEK; week++) {
          bits |= 1L << weekdayBit(week, value);
        }
      } else {
        bits |= 1L << value;
      }
    }
    return bits;
  }

  /** A step starts again with each cycle, so one beyond the cycle would not mean what it says. */
  private int step(String text) {
    int most = this == WEEKDAY ? 7 : max - min + 1;
    int step = NUMBER.matcher(text).matches() ? Integer.parseInt(text) : 0;
    if (step < 1 || step > most) {
      throw new IllegalArgumentException(
          "a step of the %s must be from 1 to %d, not %s".formatted(label, most, Json.quote(text)));
    }
    return step;
  }

  private int value(String text) {
    int value = NUMBER.matcher(text).matches() ? Integer.parseInt(text) : -1;
    for (int i = 0; i < names.size(); i++) {
      if (text.length() >= 3 && names.get(i).startsWith(text)) {
        value = i + 1;
      }
    }
    if (value < min || value > max) {
      String orName = names.isEmpty() ? "" : " or a name such as " + names.get(0).substring(0, 3);
      throw new IllegalArgumentException(
          "the %s must be from %d to %d%s, not %s"
              .formatted(label, min, max, orName, Json.quote(text)));
    }
    return value;
  }
}
