package dev.sheaf.streamapp.internal.source.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/**
 * Reads one Avro value as plain JSON. It drives Avro's decoder itself, where Avro's datum readers
 * would build a second tree, and allocate what a length claims before they find that it is false.
 */
final class AvroReader {
  private static final int MOST_VALUES = 1_000_000;

  /** With {@link #MAX_SCALE}, keeps a decimal within the characters that a number may have. */
  private static final int MAX_DECIMAL_BYTES = 200;

  private static final int MAX_SCALE = 500;

  /** How Debezium writes a column of decimals that has no fixed scale. */
  private static final String VARIABLE_DECIMAL = "io.debezium.data.VariableScaleDecimal";

  private final BinaryDecoder in;
  private final int length;

  /** Nulls and empty records take no bytes, so a few bytes can claim any number of them. */
  private final long mostValues;

  private long values;

  private AvroReader(byte[] bytes, int offset) {
    length = bytes.length - offset;
    in = DecoderFactory.get().binaryDecoder(bytes, offset, length, null);
    mostValues = Math.min(MOST_VALUES, 10_000 + 8L * length);
  }

  /** Reads from {@code offset} to the end. The exception's message is fit for a user. */
  static JsonNode read(Schema schema, byte[] bytes, int offset) throws IOException {
    if (schema.getType() == Schema.Type.BYTES) {
      // Confluent's serializer writes bytes that stand alone with no length before them.
      return binary(schema, Arrays.copyOfRange(bytes, offset, bytes.length));
    }
    try {
      AvroReader reader = new AvroReader(bytes, offset);
      JsonNode value = reader.value(schema, 0);
      if (!reader.in.isEnd()) {
        throw new IOException("more bytes follow the value");
      }
      return value;
    } catch (EOFException e) {
      throw new IOException("it ends too early", e);
    } catch (AvroRuntimeException | UnsupportedOperationException e) {
      throw new IOException("a length or a count is impossible", e);
    }
  }

  private JsonNode value(Schema schema, int depth) throws IOException {
    if (++values > mostValues) {
      throw new IOException(
          "it claims more than " + mostValues + " values in " + length + " bytes");
    }
    return switch (schema.getType()) {
      case NULL -> NullNode.getInstance();
      case BOOLEAN -> BooleanNode.valueOf(in.readBoolean());
      case INT -> IntNode.valueOf(in.readInt());
      case LONG -> LongNode.valueOf(in.readLong());
      // By its digits, or 0.1 would become 0.10000000149011612.
      case FLOAT -> DoubleNode.valueOf(Double.parseDouble(Float.toString(in.readFloat())));
      case DOUBLE -> DoubleNode.valueOf(in.readDouble());
      case STRING -> TextNode.valueOf(text());
      case BYTES -> binary(schema, bytes(in.readLong()));
      case FIXED -> binary(schema, bytes(schema.getFixedSize()));
      case ENUM -> TextNode.valueOf(oneOf(schema.getEnumSymbols(), "an enum"));
      case UNION -> value(oneOf(schema.getTypes(), "a union"), depth);
      case ARRAY -> array(schema.getElementType(), deeper(depth));
      case MAP -> map(schema.getValueType(), deeper(depth));
      case RECORD -> fields(schema, deeper(depth));
    };
  }

  private JsonNode array(Schema element, int depth) throws IOException {
    ArrayNode array = Json.array();
    for (long block = in.readArrayStart(); block > 0; block = in.arrayNext()) {
      for (long i = 0; i < block; i++) {
        array.add(value(element, depth));
      }
    }
    return array;
  }

  private JsonNode map(Schema member, int depth) throws IOException {
    ObjectNode map = Json.object();
    for (long block = in.readMapStart(); block > 0; block = in.mapNext()) {
      for (long i = 0; i < block; i++) {
        String key = text();
        if (map.replace(key, value(member, depth)) != null) {
          throw new IOException("a map repeats the key " + Json.quote(key));
        }
      }
    }
    return map;
  }

  private JsonNode fields(Schema record, int depth) throws IOException {
    ObjectNode object = Json.object();
    for (Schema.Field field : record.getFields()) {
      object.set(field.name(), value(field.schema(), depth));
    }
    if (record.getFullName().equals(VARIABLE_DECIMAL)
        && object.path("scale").isInt()
        && object.path("value").isTextual()) {
      return decimal(object.get("value").binaryValue(), object.get("scale").intValue());
    }
    return object;
  }

  private <T> T oneOf(List<T> choices, String what) throws IOException {
    int index = in.readInt();
    if (index < 0 || index >= choices.size()) {
      throw new IOException(
          "it takes choice " + index + " of " + what + " that has " + choices.size());
    }
    return choices.get(index);
  }

  private String text() throws IOException {
    byte[] utf8 = bytes(in.readLong());
    if (!Utf8.isValid(utf8, 0, utf8.length)) {
      throw new IOException("a string is not UTF-8");
    }
    return new String(utf8, StandardCharsets.UTF_8);
  }

  private byte[] bytes(long count) throws IOException {
    if (count < 0 || count > length) {
      throw new IOException("it claims a length of " + count + " in " + length + " bytes");
    }
    byte[] bytes = new byte[(int) count];
    in.readFixed(bytes);
    return bytes;
  }

  private static int deeper(int depth) throws IOException {
    if (depth == Json.MAX_NESTING) {
      throw new IOException("it is nested more than " + Json.MAX_NESTING + " deep");
    }
    return depth + 1;
  }

  private static JsonNode binary(Schema schema, byte[] bytes) throws IOException {
    LogicalType type = schema.getLogicalType();
    if (type instanceof LogicalTypes.Decimal decimal) {
      return decimal(bytes, decimal.getScale());
    }
    ByteBuffer buffer = ByteBuffer.wrap(bytes);
    return switch (type == null ? "" : type.getName()) {
      case "big-decimal" -> {
        AvroReader inner = new AvroReader(bytes, 0);
        yield decimal(inner.bytes(inner.in.readLong()), inner.in.readInt());
      }
      case "uuid" -> TextNode.valueOf(new UUID(buffer.getLong(), buffer.getLong()).toString());
      case "duration" -> {
        buffer.order(ByteOrder.LITTLE_ENDIAN);
        yield Json.object()
            .put("months", Integer.toUnsignedLong(buffer.getInt()))
            .put("days", Integer.toUnsignedLong(buffer.getInt()))
            .put("milliseconds", Integer.toUnsignedLong(buffer.getInt()));
      }
      default -> TextNode.valueOf(Base64.getEncoder().encodeToString(bytes));
    };
  }

  private static JsonNode decimal(byte[] unscaled, int scale) throws IOException {
    if (unscaled.length == 0
        || unscaled.length > MAX_DECIMAL_BYTES
        || Math.abs((long) scale) > MAX_SCALE) {
      throw new IOException(
          "a decimal has %d bytes and a scale of %d; it may have 1 to %d, and %d"
              .formatted(unscaled.length, scale, MAX_DECIMAL_BYTES, MAX_SCALE));
    }
    BigDecimal number = new BigDecimal(new BigInteger(unscaled), scale);
    // BigDecimal would spell a zero with ten places as 0E-10.
    return scale > 0 && !number.toString().contains("E")
        ? DecimalNode.valueOf(number)
        : Json.read(number.toPlainString());
  }
}
