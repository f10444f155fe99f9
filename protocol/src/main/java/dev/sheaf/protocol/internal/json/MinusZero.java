package dev.sheaf.protocol.internal.json;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.node.NumericNode;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/** {@code -0}, the only integer of JSON that Jackson's own nodes would spell otherwise. */
final class MinusZero extends NumericNode {
  private static final long serialVersionUID = 1;

  static final MinusZero INSTANCE = new MinusZero();

  private MinusZero() {}

  @Override
  public String asText() {
    return "-0";
  }

  @Override
  public void serialize(JsonGenerator json, SerializerProvider serializers) throws IOException {
    json.writeNumber(asText());
  }

  @Override
  public JsonToken asToken() {
    return JsonToken.VALUE_NUMBER_INT;
  }

  @Override
  public JsonParser.NumberType numberType() {
    return JsonParser.NumberType.INT;
  }

  @Override
  public boolean isIntegralNumber() {
    return true;
  }

  @Override
  public boolean isInt() {
    return true;
  }

  @Override
  public boolean canConvertToInt() {
    return true;
  }

  @Override
  public boolean canConvertToLong() {
    return true;
  }

  @Override
  public boolean asBoolean(boolean otherwise) {
    return false;
  }

  @Override
  public Number numberValue() {
    return 0;
  }

  @Override
  public int intValue() {
    return 0;
  }

  @Override
  public long longValue() {
    return 0;
  }

  @Override
  public float floatValue() {
    return -0.0f;
  }

  @Override
  public double doubleValue() {
    return -0.0;
  }

  @Override
  public BigDecimal decimalValue() {
    return BigDecimal.ZERO;
  }

  @Override
  public BigInteger bigIntegerValue() {
    return BigInteger.ZERO;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MinusZero;
  }

  @Override
  public int hashCode() {
    return 0;
  }
}
