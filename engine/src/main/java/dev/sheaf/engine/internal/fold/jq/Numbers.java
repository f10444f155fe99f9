package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.sheaf.protocol.internal.json.Json;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Arithmetic is exact while operands and result are 64-bit integers. Otherwise it is in doubles, as
 * in jq, so no number can grow. A finite result is held as its shortest decimal: it then compares
 * and prints alike on every JVM.
 */
final class Numbers {
  private static final int CONVERSION = 6 * Meter.STEP;
  private static final int MAX_EXPONENT = 1_000_000_000;

  private Numbers() {}

  static boolean isLong(JsonNode value) {
    return value.isInt() || value.isLong();
  }

  static boolean isFinite(JsonNode number) {
    return !(number.isDouble() || number.isFloat()) || Double.isFinite(number.doubleValue());
  }

  /** Ticks for comparing or printing a number. Both are quadratic in its digits. */
  static long cost(JsonNode number) {
    if (isLong(number)) {
      return 0;
    }
    if (!number.isBigInteger() && !number.isBigDecimal()) {
      return CONVERSION;
    }
    long digits =
        number.isBigInteger()
            ? number.bigIntegerValue().bitLength() / 3
            : number.decimalValue().precision();
    return 4 + digits * digits / 64;
  }

  /** Whether JSON readers take the exponent back once it has been written. */
  static boolean hasUsableExponent(BigDecimal number) {
    return Math.abs((long) number.scale()) <= MAX_EXPONENT;
  }

  static JsonNode of(long value) {
    return (int) value == value ? IntNode.valueOf((int) value) : LongNode.valueOf(value);
  }

  static JsonNode ofDouble(double value) {
    if (!Double.isFinite(value)) {
      return DoubleNode.valueOf(value);
    }
    if (value == Math.rint(value) && Math.abs(value) <= 0x1p53) {
      return of((long) value);
    }
    Meter.charge(CONVERSION);
    BigDecimal shortest = new BigDecimal(NumberOutput.toString(value, true)).stripTrailingZeros();
    // jq writes up to 15 trailing zeros before it turns to an exponent.
    return shortest.scale() <= 0 && shortest.scale() >= -15
        ? ofInteger(shortest.toBigInteger())
        : DecimalNode.valueOf(shortest);
  }

  /** Keeps every digit. Null if the text is no number, or is too long or too large for one. */
  static @Nullable JsonNode parse(String text) {
    if (text.length() > Json.MAX_NUMBER_LENGTH || text.chars().anyMatch(c -> c > 'e')) {
      return null;
    }
    try {
      BigDecimal number = new BigDecimal(text);
      if (number.scale() == 0) {
        return ofInteger(number.toBigInteger());
      }
      return hasUsableExponent(number) ? DecimalNode.valueOf(number) : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** The only safe way to narrow a number: {@code intValue} would expand 1e999999999 in full. */
  static double toDouble(JsonNode value) throws JqError {
    if (!value.isNumber()) {
      throw JqError.of(value, "is not a number");
    }
    if (!isLong(value)) {
      Meter.charge(CONVERSION + 4 * cost(value));
    }
    return Json.respelt(value).doubleValue();
  }

  static JsonNode add(JsonNode a, JsonNode b) throws JqError {
    if (isLong(a) && isLong(b)) {
      long sum = a.longValue() + b.longValue();
      if (((a.longValue() ^ sum) & (b.longValue() ^ sum)) >= 0) {
        return of(sum);
      }
    }
    return ofDouble(toDouble(a) + toDouble(b));
  }

  static JsonNode subtract(JsonNode a, JsonNode b) throws JqError {
    return add(a, negate(b));
  }

  static JsonNode multiply(JsonNode a, JsonNode b) throws JqError {
    if (isLong(a) && isLong(b)) {
      long low = a.longValue() * b.longValue();
      if (Math.multiplyHigh(a.longValue(), b.longValue()) == low >> 63) {
        return of(low);
      }
    }
    return ofDouble(toDouble(a) * toDouble(b));
  }

  static JsonNode divide(JsonNode a, JsonNode b) throws JqError {
    double divisor = toDouble(b);
    if (divisor == 0) {
      throw JqError.of(a, "cannot be divided by zero");
    }
    if (isLong(a) && isLong(b) && a.longValue() % b.longValue() == 0) {
      return b.longValue() == -1 ? negate(a) : of(a.longValue() / b.longValue());
    }
    return ofDouble(toDouble(a) / divisor);
  }

  /** As in jq, both sides are first cut to 64-bit integers. */
  static JsonNode remainder(JsonNode a, JsonNode b) throws JqError {
    if (Double.isNaN(toDouble(a)) || Double.isNaN(toDouble(b))) {
      return ofDouble(Double.NaN);
    }
    long divisor = toLong(b);
    if (divisor == 0) {
      throw JqError.of(a, "cannot be divided by zero");
    }
    return of(toLong(a) % divisor);
  }

  static JsonNode negate(JsonNode value) throws JqError {
    if (!value.isNumber()) {
      throw JqError.of(value, "cannot be negated");
    }
    Meter.charge(cost(value));
    if (isLong(value) && value.longValue() != Long.MIN_VALUE) {
      return of(-value.longValue());
    }
    if (value.isIntegralNumber()) {
      return ofInteger(value.bigIntegerValue().negate());
    }
    return value.isBigDecimal()
        ? DecimalNode.valueOf(value.decimalValue().negate())
        : ofDouble(-value.doubleValue());
  }

  static JsonNode abs(JsonNode value) throws JqError {
    return MeteredOrder.of(value, of(0)) < 0 ? negate(value) : value;
  }

  /** Integers of any length are left as they are. */
  static JsonNode round(JsonNode value, DoubleUnaryOperator how) throws JqError {
    return value.isIntegralNumber() ? value : ofDouble(how.applyAsDouble(toDouble(value)));
  }

  private static long toLong(JsonNode number) throws JqError {
    return isLong(number) ? number.longValue() : (long) toDouble(number);
  }

  private static JsonNode ofInteger(BigInteger value) {
    return value.bitLength() < Long.SIZE ? of(value.longValue()) : BigIntegerNode.valueOf(value);
  }
}
