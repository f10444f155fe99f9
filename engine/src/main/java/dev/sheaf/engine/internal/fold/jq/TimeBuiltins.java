package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.IsoFields;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;

/**
 * Builtins on times, all in UTC. A time is seconds since 1970, or broken down as in C: year, month
 * from 0, day, hour, minute, second, weekday from Sunday, and day of the year from 0.
 */
final class TimeBuiltins {
  private static final double YEAR_1 = -62_135_596_800.0;
  private static final double YEAR_10000 = 253_402_300_800.0;

  /** The directives that stand for several others. */
  private static final Map<Character, String> SHORTHANDS =
      Map.of('F', "%Y-%m-%d", 'T', "%H:%M:%S", 'R', "%H:%M", 'D', "%m/%d/%y", 'h', "%b");

  private static final Map<Character, Function<LocalDateTime, String>> DIRECTIVES =
      Map.ofEntries(
          pattern('Y', "uuuu"),
          pattern('y', "uu"),
          pattern('m', "MM"),
          pattern('b', "MMM"),
          pattern('B', "MMMM"),
          pattern('d', "dd"),
          pattern('e', "ppd"),
          pattern('j', "DDD"),
          pattern('a', "EEE"),
          pattern('A', "EEEE"),
          pattern('H', "HH"),
          pattern('I', "hh"),
          pattern('p', "a"),
          pattern('M', "mm"),
          pattern('S', "ss"),
          pattern('z', "'+0000'"),
          pattern('Z', "'UTC'"),
          pattern('%', "'%'"),
          number('s', 1, time -> time.toEpochSecond(ZoneOffset.UTC)),
          number('u', 1, time -> time.getDayOfWeek().getValue()),
          number('w', 1, time -> time.getDayOfWeek().getValue() % 7),
          number('G', 4, time -> time.get(IsoFields.WEEK_BASED_YEAR)),
          number('V', 2, time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)));

  private TimeBuiltins() {}

  static void addTo(Builtins table) {
    table.filter("fromdateiso8601", TimeBuiltins::fromRfc3339);
    table.filter("gmtime", TimeBuiltins::gmtime);
    table.filter("mktime", in -> Numbers.of(ofParts(in).toEpochSecond(ZoneOffset.UTC)));
    table.binary(
        "strftime",
        (in, layout) ->
            format(in.isArray() ? ofParts(in) : ofSeconds(in), layout(layout, "strftime")));
    table.binary("strptime", (in, layout) -> TimeScanner.parse(in, layout(layout, "strptime")));
  }

  static ArrayNode brokenDown(LocalDateTime time) {
    Meter.charge(4L * Meter.STEP);
    return MeteredValues.array(8)
        .add(time.getYear())
        .add(time.getMonthValue() - 1)
        .add(time.getDayOfMonth())
        .add(time.getHour())
        .add(time.getMinute())
        .add(time.getSecond())
        .add(time.getDayOfWeek().getValue() % 7)
        .add(time.getDayOfYear() - 1);
  }

  static LocalDateTime ofSeconds(JsonNode in) throws JqError {
    double seconds = Numbers.toDouble(in);
    if (!(seconds >= YEAR_1 && seconds < YEAR_10000)) {
      throw JqError.of(in, "is not a time in seconds between the years 1 and 9999");
    }
    return LocalDateTime.ofEpochSecond((long) Math.floor(seconds), 0, ZoneOffset.UTC);
  }

  /**
   * As in C, a part that is out of its range carries over: day 0 is the last of the month before.
   */
  static LocalDateTime ofParts(JsonNode parts) throws JqError {
    if (!parts.isArray() || parts.isEmpty()) {
      throw JqError.of(parts, "is not a broken-down time, as gmtime and strptime give");
    }
    Meter.charge(6L * Meter.STEP);
    long[] part = new long[6];
    for (int i = 0; i < Math.min(part.length, parts.size()); i++) {
      part[i] = (int) Numbers.toDouble(parts.get(i));
    }
    if (part[0] < 1 || part[0] > 9999) {
      throw JqError.of(parts.get(0), "is not a year from 1 to 9999");
    }
    long days = LocalDate.of((int) part[0], 1, 1).plusMonths(part[1]).toEpochDay() + part[2] - 1;
    return ofSeconds(Numbers.of(days * 86_400 + part[3] * 3_600 + part[4] * 60 + part[5]));
  }

  /** jq takes only whole seconds and Z, which few events keep to. */
  private static JsonNode fromRfc3339(JsonNode in) throws JqError {
    String text = MeteredValues.text(in, "fromdate");
    Meter.charge(16L * Meter.STEP);
    try {
      return Numbers.of(Instant.parse(text).getEpochSecond());
    } catch (DateTimeException e) {
      Meter.charge(2L * Meter.TRACE);
      throw JqError.of(in, "is not an RFC 3339 time, such as 2026-01-31T09:00:00Z");
    }
  }

  private static JsonNode gmtime(JsonNode in) throws JqError {
    LocalDateTime time = ofSeconds(in);
    double seconds = Numbers.toDouble(in);
    ArrayNode parts = brokenDown(time);
    parts.set(5, Numbers.ofDouble(time.getSecond() + (seconds - Math.floor(seconds))));
    return parts;
  }

  /** With the shorthands written out. */
  private static String layout(JsonNode layout, String function) throws JqError {
    String written = MeteredValues.text(layout, function);
    StringBuilder plain = new StringBuilder();
    int from = 0;
    for (int at = written.indexOf('%'); at >= 0; at = written.indexOf('%', from)) {
      if (at + 1 == written.length()) {
        throw new JqError(function + "'s format ends in %; write %% for that sign");
      }
      Meter.charge(Meter.STEP);
      MeteredValues.append(plain, written.substring(from, at));
      from = at + 2;
      MeteredValues.append(
          plain, SHORTHANDS.getOrDefault(written.charAt(at + 1), written.substring(at, from)));
    }
    MeteredValues.append(plain, written.substring(from));
    return plain.toString();
  }

  private static JsonNode format(LocalDateTime time, String layout) throws JqError {
    StringBuilder text = new StringBuilder();
    int from = 0;
    for (int at = layout.indexOf('%'); at >= 0; at = layout.indexOf('%', from)) {
      Function<LocalDateTime, String> directive = DIRECTIVES.get(layout.charAt(at + 1));
      if (directive == null) {
        throw new JqError(
            "strftime knows only %Y %y %m %b %h %B %d %e %j %a %A %u %w %G %V %H %I %p %M %S %s %z %Z %F %T %R %D and %%");
      }
      Meter.charge(3L * Meter.STEP);
      MeteredValues.append(text, layout.substring(from, at) + directive.apply(time));
      from = at + 2;
    }
    MeteredValues.append(text, layout.substring(from));
    return TextNode.valueOf(text.toString());
  }

  private static Map.Entry<Character, Function<LocalDateTime, String>> pattern(
      char letter, String pattern) {
    return Map.entry(letter, DateTimeFormatter.ofPattern(pattern, Locale.US)::format);
  }

  private static Map.Entry<Character, Function<LocalDateTime, String>> number(
      char letter, int width, ToLongFunction<LocalDateTime> field) {
    return Map.entry(
        letter,
        time -> {
          String digits = Long.toString(field.applyAsLong(time));
          return "0".repeat(Math.max(0, width - digits.length())) + digits;
        });
  }
}
