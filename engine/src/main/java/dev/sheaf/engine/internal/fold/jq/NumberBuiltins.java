package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.function.DoubleUnaryOperator;

/** Builtins on numbers. */
final class NumberBuiltins {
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
}
