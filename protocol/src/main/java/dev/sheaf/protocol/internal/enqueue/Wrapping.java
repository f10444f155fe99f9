package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises enqueues that a producer's serializer has wrapped, compressed or encoded. A byte-order
 * mark or a schema registry's header before the JSON is skipped. Anything else is refused with a
 * message that says what to change.
 */
final class Wrapping {
  private static final int HEAD_BYTES = 64;

  /**
   * A schema registry's version byte and schema id: 4 bytes for Confluent's, 8 for Apicurio's, 16
   * for Confluent's GUID, and for AWS Glue's a byte that says "uncompressed" and 16.
   */
  private static final Pattern BEFORE_JSON =
      bytes("(\\x00.{4}|\\x00.{8}|\\x01.{16}|\\x03\\x00.{16})(?=\\s*(\\{\\s*[\"}]|\\[\\s*[{\\]]))");

  private static final String SEND_JSON = "send JSON text, as StringSerializer does";
  private static final String UNCOMPRESS =
      "send it uncompressed; a Kafka producer can compress with compression.type";

  private record Sign(Pattern start, String what, String remedy) {
    Sign(String start, String what, String remedy) {
      this(bytes(start), what, remedy);
    }
  }

  /** The first that matches counts. */
  private static final List<Sign> SIGNS =
      List.of(
          new Sign(
              "\\xFF\\xFE|(\\x00\\x00)?\\xFE\\xFF|(\\x00|\\x00{3})?[\\[{]\\x00",
              "UTF-16 or UTF-32 text", "send UTF-8"),
          new Sign("\\x1F\\x8B", "compressed with gzip", UNCOMPRESS),
          new Sign("\\x78[\\x01\\x9C\\xDA]", "compressed with zlib", UNCOMPRESS),
          new Sign("\\x28\\xB5\\x2F\\xFD", "compressed with zstd", UNCOMPRESS),
          new Sign("\\x04\\x22\\x4D\\x18", "compressed with LZ4", UNCOMPRESS),
          new Sign("\\x82SNAPPY|\\xFF\\x06\\x00\\x00sNaPpY", "compressed with Snappy", UNCOMPRESS),
          new Sign("\\xAC\\xED\\x00\\x05", "a serialized Java object", SEND_JSON),
          new Sign("\\x80[\\x02-\\x05]", "a Python pickle", "send what json.dumps gives"),
          new Sign("Obj\\x01|\\xC3\\x01", "Avro", SEND_JSON),
          new Sign(
              "[\\x91-\\x9F]?([\\x81-\\x8F]|\\xDE\\x00.)[\\xA1-\\xBF][a-z]",
              "MessagePack",
              "send JSON text, or post it with Content-Type: application/msgpack"),
          new Sign(
              "\\x03\\x05.{16}",
              "compressed by AWS Glue Schema Registry's serializer",
              "turn its compression off"),
          new Sign(
              "\\x00.{4}|\\x03\\x00.{16}",
              "in a schema registry's framing around Avro, Protobuf or other data that is not JSON",
              "use the registry's JSON Schema serializer, or StringSerializer"),
          new Sign(
              "\"?(eyJ|W3si)[A-Za-z0-9+/]{8}",
              "JSON in Base64, as a JSON serializer makes of bytes",
              "send the bytes themselves, as ByteArraySerializer does"),
          new Sign(
              "(?!(\\xEF\\xBB\\xBF)?\\s*[\\[{\"]).*[\\x00-\\x08\\x0E-\\x1F]",
              "binary data, such as Avro or Protobuf, and not valid JSON",
              SEND_JSON));

  private Wrapping() {}

  /** How many bytes of a byte-order mark or a schema registry's framing precede a record's JSON. */
  static int prefixLength(byte[] record) {
    if (record.length == 0 || record[0] < 0 || record[0] > 3) {
      return Utf8.markLength(record);
    }
    Matcher framing = BEFORE_JSON.matcher(head(record, 0, record.length));
    return framing.lookingAt() ? framing.end() : 0;
  }

  /** Throws {@link Refusal} if bytes that are no JSON object show by their start what they are. */
  static void checkBytes(byte[] bytes, int offset, int length) {
    String head = head(bytes, offset, length);
    for (Sign sign : SIGNS) {
      if (sign.start.matcher(head).lookingAt()) {
        throw refusal(sign.what, sign.remedy);
      }
    }
  }

  /** Throws {@link Refusal} if this JSON is no enqueue, but a known wrapping around one. */
  static void checkJson(JsonNode json) {
    if (json.isTextual()) {
      String text = json.textValue().stripLeading();
      if (text.startsWith("{") || text.startsWith("[")) {
        throw refusal(
            "a JSON string that holds JSON, so it was encoded twice",
            "give a JSON serializer the object, or give StringSerializer the text");
      }
    } else if (json.has("specversion")) {
      throw refusal(
          "in a CloudEvents envelope",
          "use the binary content mode, with the enqueue as the event's data");
    } else if (!json.has("type") && json.has("schema") && json.has("payload")) {
      throw refusal(
          "in Kafka Connect's envelope of schema and payload",
          "set value.converter.schemas.enable=false");
    } else if (!json.has("type") && json.path("jobs").isArray()) {
      throw refusal(
          "a body for POST /jobs/bulk", "post it there, or send what its \"jobs\" array holds");
    }
  }

  /** One character for each byte, so that a pattern can match bytes. */
  private static String head(byte[] bytes, int offset, int length) {
    return new String(bytes, offset, Math.min(length, HEAD_BYTES), StandardCharsets.ISO_8859_1);
  }

  private static Pattern bytes(String pattern) {
    return Pattern.compile(pattern, Pattern.DOTALL);
  }

  private static Refusal refusal(String what, String remedy) {
    return new Refusal(Refusal.Kind.INVALID, "", "the enqueue is " + what + "; " + remedy);
  }
}
