package dev.sheaf.protocol.internal.json;

import com.fasterxml.jackson.databind.node.DecimalNode;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A number such as {@code 1e-06} or {@code -0.0}, which {@link BigDecimal} would spell otherwise.
 * It equals the {@link DecimalNode} of its value, and any mapper writes it as it was read.
 */
final class SpeltDecimal extends DecimalNode {
  private static final long serialVersionUID = 1;

  /**
   * {@link DecimalNode#serialize} is final and writes its value's {@code toString}, so the spelling
   * has to be there. The node's accessors never give this out.
   */
  private static final class Spelling extends BigDecimal {
    private static final long serialVersionUID = 1;

    private final String text;

    Spelling(BigDecimal value, String text) {
      super(value.unscaledValue(), value.scale());
      this.text = text;
    }

    @Override
    public String toString() {
      return text;
    }

    @Override
    public double doubleValue() {
      return Double.parseDouble(text);
    }

    @Override
    public float floatValue() {
      return Float.parseFloat(text);
    }
  }

  private final BigDecimal plain;

  SpeltDecimal(BigDecimal value, String text) {
    super(new Spelling(value, text));
    this.plain = value;
  }

  @Override
  public BigDecimal decimalValue() {
    return plain;
  }

  @Override
  public Number numberValue() {
    return plain;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return super.equals(other);
  }

  /** Not from {@link #doubleValue}, which tells apart two zeros that are equal. */
  @Override
  public int hashCode() {
    return DecimalNode.valueOf(plain).hashCode();
  }
}
