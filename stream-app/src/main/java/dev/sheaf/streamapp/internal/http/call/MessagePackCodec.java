package dev.sheaf.streamapp.internal.http.call;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessageInsufficientBufferException;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessagePacker;
import org.msgpack.core.MessageUnpacker;
import org.msgpack.value.ValueType;

/**
 * Between MessagePack and the JSON trees that the same text would give. What JSON cannot hold is
 * refused; a number that MessagePack cannot hold becomes the nearest double.
 *
 * <p>The library's Jackson binding, jackson-dataformat-msgpack 0.9.12, changes data where it should
 * refuse it, and before a caller can tell: bytes that are not UTF-8 become U+FFFD, a number as a
 * key becomes text, and a member with a nil key is lost. It also writes the decimal 1.0 as the
 * integer 1, and throws on a number that it cannot hold.
 */
final class MessagePackCodec {
  /** Leaves the verdict on a payload's depth to the enqueue's parser, and guards only the stack. */
  private static final int MAX_DEPTH = 2 * Json.MAX_NESTING;

  private final MessageUnpacker in;
  private final int size;
  private final boolean anyText;

  private MessagePackCodec(MessageUnpacker in, int size, boolean anyText) {
    this.anyText = anyText;
    this.in = in;
    this.size = size;
  }

  /** With {@code anyText}, binary values are strings too, with U+FFFD for what is not UTF-8. */
  static JsonNode read(byte[] body, boolean anyText) {
    try (MessageUnpacker in = MessagePack.newDefaultUnpacker(body)) {
      JsonNode value = new MessagePackCodec(in, body.length, anyText).value(0);
      if (in.hasNext()) {
        throw invalid("more follows its first value");
      }
      return value;
    } catch (MessageInsufficientBufferException e) {
      throw cutShort();
    } catch (IOException | MessagePackException e) {
      throw invalid("it is malformed");
    }
  }

  static byte[] write(JsonNode value) {
    try (MessageBufferPacker out = MessagePack.newDefaultBufferPacker()) {
      write(out, value);
      return out.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private JsonNode value(int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw invalid("it is nested too deeply; the limit is " + Json.MAX_NESTING);
    }
    return switch (in.getNextFormat().getValueType()) {
      case NIL -> {
        in.unpackNil();
        yield NullNode.getInstance();
      }
      case BOOLEAN -> BooleanNode.valueOf(in.unpackBoolean());
      case INTEGER -> integer(in.unpackBigInteger());
      case FLOAT -> decimal(in.unpackDouble());
      case STRING -> TextNode.valueOf(text());
      case ARRAY -> array(depth);
      case MAP -> object(depth);
      case BINARY -> {
        if (!anyText) {
          throw invalid("it holds binary data, which JSON cannot; send a string");
        }
        yield TextNode.valueOf(text());
      }
      case EXTENSION -> throw invalid("it holds an extension type, which JSON cannot");
    };
  }

  private JsonNode array(int depth) throws IOException {
    ArrayNode array = Json.array();
    for (int left = in.unpackArrayHeader(); left > 0; left--) {
      array.add(value(depth + 1));
    }
    return array;
  }

  private JsonNode object(int depth) throws IOException {
    ObjectNode object = Json.object();
    for (int left = in.unpackMapHeader(); left > 0; left--) {
      ValueType key = in.getNextFormat().getValueType();
      if (!(anyText ? key.isRawType() : key.isStringType())) {
        throw invalid("a map has a key that is not a string");
      }
      String name = text();
      if (object.replace(name, value(depth + 1)) != null) {
        throw invalid("field " + Json.quote(name) + " is repeated");
      }
    }
    return object;
  }

  private String text() throws IOException {
    int length = in.unpackRawStringHeader(); // Takes the header of a binary value too.
    // Checked first, since the library allocates up to 64 MiB on the word of the sender.
    if (length > size - in.getTotalReadBytes()) {
      throw cutShort();
    }
    byte[] utf8 = in.readPayload(length);
    if (!anyText && !Utf8.isValid(utf8, 0, length)) {
      throw invalid("a string is not valid UTF-8");
    }
    return new String(utf8, StandardCharsets.UTF_8);
  }

  private static JsonNode integer(BigInteger value) {
    if (value.bitLength() < Integer.SIZE) {
      return Json.MAPPER.getNodeFactory().numberNode(value.intValue());
    }
    return value.bitLength() < Long.SIZE
        ? Json.MAPPER.getNodeFactory().numberNode(value.longValue())
        : Json.MAPPER.getNodeFactory().numberNode(value);
  }

  private static JsonNode decimal(double value) {
    if (!Double.isFinite(value)) {
      throw invalid("it holds " + value + ", which JSON cannot");
    }
    if (Double.compare(value, -0.0) == 0) {
      return Json.read("-0.0");
    }
    // The shortest digits that read back as this double. With none after the point, it would come
    // back as an integer.
    BigDecimal number = new BigDecimal(NumberOutput.toString(value, true));
    return DecimalNode.valueOf(number.scale() == 0 ? number.setScale(1) : number);
  }

  private static void write(MessagePacker out, JsonNode value) throws IOException {
    switch (value.getNodeType()) {
      case BOOLEAN -> out.packBoolean(value.booleanValue());
      case STRING -> out.packString(value.textValue());
      case NUMBER -> writeNumber(out, value);
      case ARRAY -> {
        out.packArrayHeader(value.size());
        for (JsonNode element : value) {
          write(out, element);
        }
      }
      case OBJECT -> {
        out.packMapHeader(value.size());
        for (Map.Entry<String, JsonNode> member : value.properties()) {
          write(out.packString(member.getKey()), member.getValue());
        }
      }
      case POJO ->
          write(out, Json.read((String) ((RawValue) ((POJONode) value).getPojo()).rawValue()));
      default -> out.packNil();
    }
  }

  private static void writeNumber(MessagePacker out, JsonNode number) throws IOException {
    if (number.isIntegralNumber() && number.canConvertToLong()) {
      out.packLong(number.longValue());
    } else if (number.isIntegralNumber()
        && number.bigIntegerValue().signum() > 0
        && number.bigIntegerValue().bitLength() == Long.SIZE) {
      out.packBigInteger(number.bigIntegerValue());
    } else {
      out.packDouble(Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, number.doubleValue())));
    }
  }

  private static Refusal cutShort() {
    return invalid("it ends in the middle of a value");
  }

  private static Refusal invalid(String problem) {
    return new Refusal(Refusal.Kind.INVALID, "", "the MessagePack body is refused: " + problem);
  }
}
