package dev.sheaf.streamapp.internal.http.take;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.sheaf.protocol.internal.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePacker;

/**
 * Turns a large job's JSON into a frame of a MessagePack stream with no tree, which could outgrow
 * the heap. A length is not known until its value ends, so it gets 32 bits and is filled in then.
 */
final class StreamedPacking {
  private static final int LONG_TEXT = 65_536;

  private static final class Output extends ByteArrayOutputStream {
    Output(int size) {
      super(size);
    }

    void fillIn(int at, int length) {
      ByteBuffer.wrap(buf).putInt(at, length);
    }
  }

  private final JsonParser json;
  private final Output out;
  private final MessagePacker packer;

  private StreamedPacking(JsonParser json, Output out) {
    this.json = json;
    this.out = out;
    this.packer = MessagePack.newDefaultPacker(out);
  }

  static byte[] frame(byte[] wellFormed) {
    Output out = new Output(wellFormed.length + 1_024);
    try (JsonParser json = Json.MAPPER.getFactory().createParser(wellFormed)) {
      out.write(new byte[Integer.BYTES]);
      StreamedPacking packing = new StreamedPacking(json, out);
      packing.value(json.nextToken());
      packing.packer.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.fillIn(0, out.size() - Integer.BYTES);
    return out.toByteArray();
  }

  private void value(JsonToken token) throws IOException {
    switch (token) {
      case START_OBJECT -> container(MessagePack.Code.MAP32, 2);
      case START_ARRAY -> container(MessagePack.Code.ARRAY32, 1);
      case FIELD_NAME, VALUE_STRING -> text();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(token);
      case VALUE_TRUE, VALUE_FALSE -> packer.packBoolean(token == JsonToken.VALUE_TRUE);
      default -> packer.packNil();
    }
  }

  private void container(byte code, int valuesInEntry) throws IOException {
    int lengthAt = header(code);
    int values = 0;
    for (JsonToken token = json.nextToken(); !token.isStructEnd(); token = json.nextToken()) {
      value(token);
      values++;
    }
    out.fillIn(lengthAt, values / valuesInEntry);
  }

  private void text() throws IOException {
    if (json.getTextLength() < LONG_TEXT) {
      packer.packString(json.getText());
      return;
    }
    int lengthAt = header(MessagePack.Code.STR32);
    Writer utf8 = new OutputStreamWriter(out, StandardCharsets.UTF_8);
    json.getText(utf8);
    utf8.close();
    out.fillIn(lengthAt, out.size() - lengthAt - Integer.BYTES);
  }

  /** As in a small job, one that MessagePack cannot hold becomes the nearest double. */
  private void number(JsonToken token) throws IOException {
    BigInteger whole = token == JsonToken.VALUE_NUMBER_INT ? json.getBigIntegerValue() : null;
    if (whole != null && whole.bitLength() < Long.SIZE + (whole.signum() > 0 ? 1 : 0)) {
      packer.packBigInteger(whole);
    } else {
      packer.packDouble(
          Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, json.getDoubleValue())));
    }
  }

  /** Returns where the length goes. */
  private int header(byte code) throws IOException {
    packer.flush();
    out.write(new byte[] {code, 0, 0, 0, 0});
    return out.size() - Integer.BYTES;
  }
}
