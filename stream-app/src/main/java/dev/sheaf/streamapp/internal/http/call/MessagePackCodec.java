package dev.sheaf.streamapp.internal.http.call;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.NumberOutput;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.POJONode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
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
 * Between MessagePack and JSON. What JSON cannot hold is refused; a number that MessagePack cannot
 * hold becomes the nearest double.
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
  private final byte[] body;
  private final boolean anyText;
  private final ByteArrayBuilder text = new ByteArrayBuilder();
  private final JsonGenerator json;

  private MessagePackCodec(MessageUnpacker in, byte[] body, boolean anyText) throws IOException {
    this.anyText = anyText;
    this.in = in;
    this.body = body;
    this.json = Json.MAPPER.getFactory().createGenerator(text);
  }

  /**
   * Builds no tree, so a body may be large. Repeated keys, and strings that are not UTF-8, are left
   * for the JSON parser to refuse. With {@code anyText}, binary values are strings too, with U+FFFD
   * for what is not UTF-8.
   */
  static byte[] toJson(byte[] body, boolean anyText) {
    try (MessageUnpacker in = MessagePack.newDefaultUnpacker(body)) {
      MessagePackCodec codec = new MessagePackCodec(in, body, anyText);
      codec.value(0);
      if (in.hasNext()) {
        throw invalid("more follows its first value");
      }
      codec.json.close();
      return codec.text.toByteArray();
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

  private void value(int depth) throws IOException {
    if (depth > MAX_DEPTH) {
      throw invalid("it is nested too deeply; the limit is " + Json.MAX_NESTING);
    }
    switch (in.getNextFormat().getValueType()) {
      case NIL -> {
        in.unpackNil();
        json.writeNull();
      }
      case BOOLEAN -> json.writeBoolean(in.unpackBoolean());
      case INTEGER -> json.writeNumber(in.unpackBigInteger());
      case FLOAT -> json.writeNumber(decimal(in.unpackDouble()));
      case STRING -> string();
      case ARRAY -> array(depth);
      case MAP -> object(depth);
      case BINARY -> {
        if (!anyText) {
          throw invalid("it holds binary data, which JSON cannot; send a string");
        }
        string();
      }
      case EXTENSION -> throw invalid("it holds an extension type, which JSON cannot");
    }
    checkRoom(0);
  }

  private void array(int depth) throws IOException {
    json.writeStartArray();
    for (int left = in.unpackArrayHeader(); left > 0; left--) {
      value(depth + 1);
    }
    json.writeEndArray();
  }

  private void object(int depth) throws IOException {
    json.writeStartObject();
    for (int left = in.unpackMapHeader(); left > 0; left--) {
      ValueType key = in.getNextFormat().getValueType();
      if (!(anyText ? key.isRawType() : key.isStringType())) {
        throw invalid("a map has a key that is not a string");
      }
      int start = skipText();
      if (!anyText && !Utf8.isValid(body, start, position() - start)) {
        throw invalid("a key is not valid UTF-8");
      }
      json.writeFieldName(textFrom(start));
      value(depth + 1);
    }
    json.writeEndObject();
  }

  private void string() throws IOException {
    int start = skipText();
    if (anyText) {
      json.writeString(textFrom(start));
    } else {
      json.writeUTF8String(body, start, position() - start);
    }
  }

  /** Goes past a string or a binary value, and returns where its bytes start. */
  private int skipText() throws IOException {
    int length = in.unpackRawStringHeader();
    int start = position();
    // Checked first, since the library allocates up to 64 MiB on the word of the sender.
    if (length > body.length - start) {
      throw cutShort();
    }
    long escaped = length;
    for (int at = start; at < start + length; at++) {
      // JSON takes up to six bytes for a control character, and two for the usual ones.
      escaped += body[at] < 0 || body[at] >= ' ' ? 0 : "\b\t\n\f\r".indexOf(body[at]) < 0 ? 5 : 1;
    }
    checkRoom(escaped);
    in.readPayloadAsReference(length);
    return start;
  }

  private String textFrom(int start) {
    return new String(body, start, position() - start, StandardCharsets.UTF_8);
  }

  private int position() {
    return (int) in.getTotalReadBytes();
  }

  private void checkRoom(long more) {
    if (text.size() + more > RequestBody.MAX_LARGE_BYTES) {
      throw RequestBody.tooLarge("the body, written as JSON,");
    }
  }

  private static String decimal(double value) {
    if (!Double.isFinite(value)) {
      throw invalid("it holds " + value + ", which JSON cannot");
    }
    if (Double.compare(value, -0.0) == 0) {
      return "-0.0";
    }
    // The shortest digits that read back as this double. With none after the point, it would come
    // back as an integer.
    BigDecimal number = new BigDecimal(NumberOutput.toString(value, true));
    return (number.scale() == 0 ? number.setScale(1) : number).toString();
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
