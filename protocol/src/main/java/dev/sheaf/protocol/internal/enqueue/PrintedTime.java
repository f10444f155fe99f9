package dev.sheaf.protocol.internal.enqueue;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A time as commands, databases and programming languages print it: a date, a time of day and a
 * zone, with any names in English.
 */
final class PrintedTime {
  private static final int MAX_LENGTH = 200;

  /** JavaScript ends a time with its zone's long name, and Go with its monotonic clock. */
  private static final Pattern REMARK = Pattern.compile(" (\\(.*\\)|m=[+-][\\d.]+)$");

  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");

  /** ISO 8601's basic format, which has no separators. */
  private static final Pattern BASIC =
      Pattern.compile("^(\\d{4})(\\d\\d)(\\d\\d)T(\\d\\d)(\\d\\d)(\\d\\d)");

  private static final Pattern PARTS =
      Pattern.compile(
          "(?<date>.+?)(?:T| at | |(?<=/\\d{4}):)(?<hour>\\d\\d?):(?<minute>\\d\\d)"
              + "(?::(?<second>\\d\\d)(?:[.,](?<fraction>\\d{1,9}))?)?(?![\\d:.,])"
              + "(?: ?(?<half>[AP]M)\\b)?(?<rest>.*)",
          Pattern.CASE_INSENSITIVE);

  /** {@code date} and git put the year after the time of day. */
  private static final Pattern LATE_YEAR = Pattern.compile(" \\d{4}(?= |$)");

  private static final Pattern YEAR = Pattern.compile("\\d{4}");
  private static final Pattern DATE_SEPARATORS = Pattern.compile("[-/, ]+");
  private static final Pattern DAY_OR_MONTH_FIRST =
      Pattern.compile("\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}\\b.*");

  private static final DateTimeFormatter DATE =
      new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern("[EEEE ][EEE ]")
          .appendPattern("[uuuu M d][d MMMM uuuu][d MMM uuuu][MMMM d uuuu][MMM d uuuu]")
          .toFormatter(Locale.US)
          .withResolverStyle(ResolverStyle.STRICT);

  private PrintedTime() {}

  /** Throws {@link IllegalArgumentException} with the cause. */
  static Instant parse(String printed) {
    if (printed.length() > MAX_LENGTH) {
      throw unknownForm();
    }
    String text = REMARK.matcher(SPACES.matcher(printed).replaceAll(" ").strip()).replaceFirst("");
    if (DAY_OR_MONTH_FIRST.matcher(text).matches()) {
      throw new IllegalArgumentException(
          "its date could have the day or the month first; write it as in 2030-01-31T09:00:00Z");
    }
    Matcher parts = PARTS.matcher(BASIC.matcher(text).replaceFirst("$1-$2-$3T$4:$5:$6"));
    if (!parts.matches()) {
      throw text.matches("\\d{4}-\\d\\d-\\d\\d") ? PrintedZone.missing() : unknownForm();
    }
    String date = parts.group("date");
    String zone = parts.group("rest");
    if (!YEAR.matcher(date).find()) {
      Matcher year = LATE_YEAR.matcher(zone);
      if (!year.find()) {
        throw unknownForm();
      }
      date += year.group();
      zone = year.replaceFirst("");
    }
    return PrintedZone.place(LocalDateTime.of(date(date), timeOfDay(parts)), zone);
  }

  private static LocalDate date(String text) {
    try {
      return LocalDate.parse(DATE_SEPARATORS.matcher(text).replaceAll(" ").strip(), DATE);
    } catch (DateTimeParseException e) {
      // Only text that has the form of a date fails with a cause.
      if (e.getCause() == null) {
        throw unknownForm();
      }
      throw new IllegalArgumentException(
          Character.isLetter(text.charAt(0))
              ? "there is no such date, or it falls on another day of the week"
              : "there is no such date",
          e);
    }
  }

  private static LocalTime timeOfDay(Matcher parts) {
    int hour = Integer.parseInt(parts.group("hour"));
    String half = parts.group("half");
    if (half != null) {
      if (hour < 1 || hour > 12) {
        throw new IllegalArgumentException("with AM or PM, the hour must be from 1 to 12");
      }
      hour = hour % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
    }
    String nanos = Objects.requireNonNullElse(parts.group("fraction"), "") + "000000000";
    try {
      return LocalTime.of(
          hour,
          Integer.parseInt(parts.group("minute")),
          Integer.parseInt(Objects.requireNonNullElse(parts.group("second"), "0")),
          Integer.parseInt(nanos.substring(0, 9)));
    } catch (DateTimeException e) {
      throw new IllegalArgumentException("there is no such time of day", e);
    }
  }

  static IllegalArgumentException unknownForm() {
    return new IllegalArgumentException(
        "write RFC 3339, as in 2030-01-31T09:00:00Z, or epoch milliseconds");
  }
}
