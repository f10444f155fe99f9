package dev.sheaf.protocol.internal.cron;

import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The times at which an entry ticks: five fields, or six with the seconds first.
 *
 * <p>When a zone's clocks change, the hour field decides. With {@code *} or a step there, the
 * expression keeps its pace: it ticks whenever the clock shows a time that it matches. Otherwise
 * its times are fixed: those that the clock skips tick once, at the end of the gap, and those that
 * it shows twice tick the first time.
 */
public final class CronExpression {
  /** What {@link #next} gives if no tick follows. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final int MOST_CHARACTERS = 1_000;

  /** The rarest day is a 29 February on one day of the week, which can be 40 years away. */
  private static final int SEARCH_YEARS = 41;

  /** More than any clock has been moved. */
  private static final long LARGEST_CHANGE_SECONDS = 2 * 86_400;

  private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");
  private static final Set<String> ANY_DAY = Set.of("*", "?", "*/1");
  private static final Map<String, String> SHORTHANDS =
      Map.of(
          "@YEARLY", "0 0 1 1 *",
          "@ANNUALLY", "0 0 1 1 *",
          "@MONTHLY", "0 0 1 * *",
          "@WEEKLY", "0 0 * * 0",
          "@DAILY", "0 0 * * *",
          "@MIDNIGHT", "0 0 * * *",
          "@HOURLY", "0 * * * *");

  private final long seconds;
  private final long minutes;
  private final long hours;
  private final long days;
  private final long months;
  private final long weekdays;
  private final boolean eitherDay;
  private final boolean keepsPace;

  private CronExpression(List<String> six) {
    seconds = CronField.SECOND.parse(six.get(0));
    minutes = CronField.MINUTE.parse(six.get(1));
    hours = CronField.HOUR.parse(six.get(2));
    days = CronField.DAY.parse(six.get(3));
    months = CronField.MONTH.parse(six.get(4));
    weekdays = CronField.WEEKDAY.parse(six.get(5));
    eitherDay = !ANY_DAY.contains(six.get(3)) && !ANY_DAY.contains(six.get(5));
    keepsPace = six.get(2).contains("*") || six.get(2).contains("/");
  }

  /** Throws a {@link Refusal} of the field {@code expression}. */
  public static CronExpression parse(String text) {
    try {
      return new CronExpression(fields(text));
    } catch (IllegalArgumentException e) {
      throw Refusal.of("expression", Json.quote(text) + " is not valid: " + e.getMessage());
    }
  }

  /** The first tick after this time, or {@link #NEVER}. Both are in epoch milliseconds. */
  public long next(long after, ZoneId zone) {
    ZoneRules rules = zone.getRules();
    long from = Math.floorDiv(after, 1_000) + 1;
    int lastYear = local(from, ZoneOffset.UTC).getYear() + SEARCH_YEARS;
    // Each round searches from one time on, as if the zone's offset would never change again.
    while (true) {
      ZoneOffset offset = rules.getOffset(Instant.ofEpochSecond(from));
      LocalDateTime match = firstMatch(searchStart(rules, from, offset), lastYear);
      if (match == null) {
        return NEVER;
      }
      long tick = Math.max(from, match.toEpochSecond(offset));
      ZoneOffsetTransition change = rules.nextTransition(Instant.ofEpochSecond(from));
      if (change == null || tick < change.toEpochSecond()) {
        return tick * 1_000;
      }
      // A change that is far from both ends can bring no match back.
      from =
          change.toEpochSecond() - from > LARGEST_CHANGE_SECONDS
              ? Math.max(change.toEpochSecond(), tick - LARGEST_CHANGE_SECONDS)
              : change.toEpochSecond();
    }
  }

  /** For fixed times, this takes in a gap that ends just then, and leaves out repeated times. */
  private LocalDateTime searchStart(ZoneRules rules, long from, ZoneOffset offset) {
    LocalDateTime shown = local(from, offset);
    ZoneOffsetTransition last =
        keepsPace ? null : rules.previousTransition(Instant.ofEpochSecond(from + 1));
    return last != null
            && (last.toEpochSecond() == from || shown.isBefore(last.getDateTimeBefore()))
        ? last.getDateTimeBefore()
        : shown;
  }

  private @Nullable LocalDateTime firstMatch(LocalDateTime from, int lastYear) {
    LocalDate date = from.toLocalDate();
    LocalTime earliest = from.toLocalTime();
    while (date.getYear() <= lastYear) {
      if (has(months, date.getMonthValue())) {
        LocalTime time = matchesDay(date) ? firstTime(earliest) : null;
        if (time != null) {
          return date.atTime(time);
        }
        date = date.plusDays(1);
      } else {
        date = date.withDayOfMonth(1).plusMonths(1);
      }
      earliest = LocalTime.MIDNIGHT;
    }
    return null;
  }

  private boolean matchesDay(LocalDate date) {
    int day = date.getDayOfMonth();
    int daysLeft = date.lengthOfMonth() - day;
    int weekday = date.getDayOfWeek().getValue();
    boolean byDay = has(days, day) || (daysLeft == 0 && has(days, CronField.LAST_DAY));
    boolean byWeekday =
        has(weekdays, CronField.weekdayBit((day - 1) / 7, weekday))
            || (daysLeft < 7 && has(weekdays, CronField.weekdayBit(CronField.LAST_WEEK, weekday)));
    return eitherDay ? byDay || byWeekday : byDay && byWeekday;
  }

  private @Nullable LocalTime firstTime(LocalTime from) {
    for (int hour = first(hours, from.getHour()); hour < 24; hour = first(hours, hour + 1)) {
      boolean sameHour = hour == from.getHour();
      int minute = first(minutes, sameHour ? from.getMinute() : 0);
      for (; minute < 60; minute = first(minutes, minute + 1)) {
        int second = first(seconds, sameHour && minute == from.getMinute() ? from.getSecond() : 0);
        if (second < 60) {
          return LocalTime.of(hour, minute, second);
        }
      }
    }
    return null;
  }

  private static List<String> fields(String text) {
    if (text.length() > MOST_CHARACTERS) {
      throw new IllegalArgumentException("the limit is " + MOST_CHARACTERS + " characters");
    }
    String plain = SPACES.matcher(text).replaceAll(" ").strip().toUpperCase(Locale.ROOT);
    if (plain.startsWith("@") && !SHORTHANDS.containsKey(plain)) {
      throw new IllegalArgumentException(
          "the shorthands are @hourly, @daily, @weekly, @monthly and @yearly");
    }
    List<String> fields =
        new ArrayList<>(List.of(SHORTHANDS.getOrDefault(plain, plain).split(" ", -1)));
    if (fields.size() == 5) {
      fields.add(0, "0");
    }
    if (fields.size() != 6) {
      throw new IllegalArgumentException(
          "it needs 5 fields (minute, hour, day of the month, month, day of the week), or 6 with the second first, and has "
              + (plain.isEmpty() ? 0 : fields.size()));
    }
    return fields;
  }

  private static LocalDateTime local(long epochSecond, ZoneOffset offset) {
    return LocalDateTime.ofEpochSecond(epochSecond, 0, offset);
  }

  private static boolean has(long bits, int value) {
    return (bits & (1L << value)) != 0;
  }

  /** The lowest value from this one on, or 64. */
  private static int first(long bits, int from) {
    return Long.numberOfTrailingZeros(bits & (-1L << from));
  }
}
