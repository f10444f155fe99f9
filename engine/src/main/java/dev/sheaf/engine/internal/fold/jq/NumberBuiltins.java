package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import java.util.function.DoubleUnaryOperator;

/** Builtins on numbers and on times, which are seconds since 1970 in UTC. */
final class NumberBuiltins {
  private static final double YEAR_1 = -62_135_596_800.0;
  private static final double YEAR_10000 = 253_402_300_800.0;
  private static final Map<Character, DateTimeFormatter> TIME_FIELDS =
      Map.ofEntries(
          field('Y', "uuuu"),
          field('m', "MM"),
          field('d', "dd"),
          field('j', "DDD"),
          field('H', "HH"),
          field('M', "mm"),
          field('S', "ss"),
          field('F', "uuuu-MM-dd"),
          field('T', "HH:mm:ss"),
          field('%', "'%'"));

  private NumberBuiltins() {}

  static void addTo(Builtins table) {
    table.filter("tonumber", NumberBuiltins::toNumber);
    table.filter("abs", Numbers::abs);
    table.filter("floor", in -> Numbers.round(in, Math::floor));
    table.filter("ceil", in -> Numbers.round(in, Math::ceil));
    table.filter("trunc", in -> Numbers.round(in, x -> x < 0 ? Math.ceil(x) : Math.floor(x)));
    table.filter("round", in -> Numbers.round(in, NumberBuiltins::halfAwayFromZero));
    // StrictMath gives the same bits on every machine.
    math(table, "sqrt", StrictMath::sqrt);
    math(table, "exp", StrictMath::exp);
    math(table, "log", StrictMath::log);
    math(table, "log10", StrictMath::log10);
    table.add("pow/2", call -> call.each(1, y -> call.each(0, x -> call.emit(power(x, y)))));
    table.filter("nan", in -> Numbers.ofDouble(Double.NaN));
    table.filter("infinite", in -> Numbers.ofDouble(Double.POSITIVE_INFINITY));
    table.filter("isnan", in -> BooleanNode.valueOf(Double.isNaN(Numbers.toDouble(in))));
    table.filter("isinfinite", in -> BooleanNode.valueOf(Double.isInfinite(Numbers.toDouble(in))));
    table.binary("strftime", NumberBuiltins::formatTime);
  }

  private static void math(Builtins table, String name, DoubleUnaryOperator function) {
    table.filter(name, in -> Numbers.ofDouble(function.applyAsDouble(Numbers.toDouble(in))));
  }

  private static JsonNode power(JsonNode x, JsonNode y) throws JqError {
    Meter.charge(2L * Meter.STEP);
    return Numbers.ofDouble(StrictMath.pow(Numbers.toDouble(x), Numbers.toDouble(y)));
  }

  private static double halfAwayFromZero(double x) {
    return Math.abs(x) < 0x1p52 ? Math.copySign((double) Math.round(Math.abs(x)), x) : x;
  }

  private static JsonNode toNumber(JsonNode in) throws JqError {
    if (in.isNumber()) {
      return in;
    }
    long length = Math.min(MeteredValues.text(in, "tonumber").length(), Json.MAX_NUMBER_LENGTH);
    Meter.charge(2L * Meter.STEP + 2 * length + length * length / 64);
    JsonNode number = Numbers.parse(in.textValue());
    if (number == null) {
      Meter.charge(Meter.TRACE);
      throw JqError.of(in, "cannot be parsed as a number");
    }
    return number;
  }

  private static JsonNode formatTime(JsonNode in, JsonNode layout) throws JqError {
    double seconds = Numbers.toDouble(in);
    if (!(seconds >= YEAR_1 && seconds < YEAR_10000)) {
      throw JqError.of(in, "is not a time in seconds between the years 1 and 9999");
    }
    LocalDateTime time = LocalDateTime.ofEpochSecond((long) Math.floor(seconds), 0, ZoneOffset.UTC);
    String format = MeteredValues.text(layout, "strftime");
    StringBuilder text = new StringBuilder();
    int from = 0;
    for (int at = format.indexOf('%'); at >= 0; at = format.indexOf('%', from)) {
      DateTimeFormatter field =
          at + 1 < format.length() ? TIME_FIELDS.get(format.charAt(at + 1)) : null;
      if (field == null) {
        throw new JqError("strftime knows only %Y %m %d %j %H %M %S %F %T and %%");
      }
      Meter.charge(3L * Meter.STEP);
      MeteredValues.append(text, format.substring(from, at) + field.format(time));
      from = at + 2;
    }
    MeteredValues.append(text, format.substring(from));
    return TextNode.valueOf(text.toString());
  }

  private static Map.Entry<Character, DateTimeFormatter> field(char letter, String pattern) {
    return Map.entry(letter, DateTimeFormatter.ofPattern(pattern, Locale.ROOT));
  }
}
