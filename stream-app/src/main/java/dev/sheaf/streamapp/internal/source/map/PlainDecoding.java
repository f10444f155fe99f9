package dev.sheaf.streamapp.internal.source.map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonFault;
import dev.sheaf.protocol.internal.json.Utf8;
import java.nio.charset.StandardCharsets;

/** Reads the formats {@code json} and {@code text}. */
public final class PlainDecoding {
  /** Of Confluent's framing: a zero, and a schema's id. */
  private static final int FRAME_BYTES = 5;

  private PlainDecoding() {}

  /** Reads the one JSON value from {@code offset} to the end. */
  public static JsonNode json(byte[] bytes, int offset) throws UndecodableBytes {
    int length = bytes.length - offset;
    // Jackson lets some malformed sequences through, as other characters.
    if (!Utf8.isValid(bytes, offset, length)) {
      throw new UndecodableBytes("is not UTF-8, so it is not JSON" + advice(bytes, offset));
    }
    try {
      return Json.parse(bytes, offset, length);
    } catch (JsonFault fault) {
      throw new UndecodableBytes("is not JSON: " + fault.getMessage() + advice(bytes, offset));
    }
  }

  static JsonNode text(byte[] bytes) throws UndecodableBytes {
    if (!Utf8.isValid(bytes, 0, bytes.length)) {
      throw new UndecodableBytes("is not UTF-8 text" + advice(bytes, 0));
    }
    return TextNode.valueOf(new String(bytes, StandardCharsets.UTF_8));
  }

  private static String advice(byte[] bytes, int offset) {
    return offset == 0 && bytes.length >= FRAME_BYTES && bytes[0] == 0
        ? "; it starts as a schema registry's framing does, which the format registry reads"
        : "";
  }
}
