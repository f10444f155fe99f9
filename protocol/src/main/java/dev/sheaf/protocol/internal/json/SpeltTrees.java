package dev.sheaf.protocol.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.deser.std.JsonNodeDeserializer;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * A Jackson module with which a tree keeps each number as it was written: {@code 1e-06} is not
 * written back as {@code 0.000001}.
 */
public final class SpeltTrees extends SimpleModule {
  private static final long serialVersionUID = 1;

  public SpeltTrees() {
    add(JsonNode.class);
    add(ObjectNode.class);
    add(ArrayNode.class);
  }

  @SuppressWarnings("unchecked") // It gives what Jackson's deserializer of this type gives.
  private <T extends JsonNode> void add(Class<T> type) {
    JsonDeserializer<?> reader = new TreeReader(JsonNodeDeserializer.getDeserializer(type));
    addDeserializer(type, (JsonDeserializer<T>) reader);
  }

  private static final class TreeReader extends DelegatingDeserializer {
    private static final long serialVersionUID = 1;

    TreeReader(JsonDeserializer<?> jacksons) {
      super(jacksons);
    }

    @Override
    protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> jacksons) {
      return new TreeReader(jacksons);
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return super.deserialize(new NumbersAsNodes(parser), context);
    }
  }

  /** Presents a number as an embedded node, which Jackson puts into its tree as it is. */
  private static final class NumbersAsNodes extends JsonParserDelegate {
    private @Nullable JsonNode number;

    NumbersAsNodes(JsonParser parser) throws IOException {
      super(parser);
      number = nodeFor(parser.currentToken());
    }

    @Override
    public @Nullable JsonToken nextToken() throws IOException {
      JsonToken token = delegate.nextToken();
      number = nodeFor(token);
      return number == null ? token : JsonToken.VALUE_EMBEDDED_OBJECT;
    }

    @Override
    public @Nullable String nextFieldName() throws IOException {
      number = null;
      return delegate.nextFieldName();
    }

    @Override
    public int currentTokenId() {
      return number == null ? delegate.currentTokenId() : JsonToken.VALUE_EMBEDDED_OBJECT.id();
    }

    @Override
    public @Nullable Object getEmbeddedObject() throws IOException {
      return number == null ? delegate.getEmbeddedObject() : number;
    }

    /** Null for a token that Jackson's own nodes write back unchanged. */
    private @Nullable JsonNode nodeFor(@Nullable JsonToken token) throws IOException {
      if (token == JsonToken.VALUE_NUMBER_INT) {
        boolean minusZero = delegate.getTextLength() == 2 && delegate.getIntValue() == 0;
        return minusZero ? MinusZero.INSTANCE : null;
      }
      if (token != JsonToken.VALUE_NUMBER_FLOAT || isPlain()) {
        return null;
      }
      String text = delegate.getText();
      BigDecimal value = delegate.getDecimalValue();
      return text.equals(value.toString())
          ? DecimalNode.valueOf(value)
          : new SpeltDecimal(value, text);
    }

    /** With no exponent and a first digit that is not 0, a number has only one spelling. */
    private boolean isPlain() throws IOException {
      char[] text = delegate.getTextCharacters();
      int start = delegate.getTextOffset();
      for (int i = start + delegate.getTextLength() - 1; i > start; i--) {
        if (text[i] == 'e' || text[i] == 'E') {
          return false;
        }
      }
      return text[text[start] == '-' ? start + 1 : start] != '0';
    }
  }
}
