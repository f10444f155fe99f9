package dev.sheaf.streamapp.internal.http.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.QuotedQualityCSV;
import org.jspecify.annotations.Nullable;

/** The two encodings of bodies and of streams. */
public enum Format {
  JSON("application/json", "application/x-ndjson"),
  MSGPACK("application/msgpack", "application/vnd.zizq.msgpack-stream");

  private static final Set<String> OTHER_MSGPACK_NAMES =
      Set.of("application/x-msgpack", "application/vnd.msgpack");

  private static final Pattern MAY_MEAN_A_STREAM =
      Pattern.compile("json|msgpack|text/|octet-stream|\\*", Pattern.CASE_INSENSITIVE);

  private final String type;
  private final String streamType;

  Format(String type, String streamType) {
    this.type = type;
    this.streamType = streamType;
  }

  /** JSON unless it says MessagePack, so that {@code curl -d} needs no header. */
  public static Format ofContentType(@Nullable String header) {
    return header != null && MSGPACK.isNamed(header) ? MSGPACK : JSON;
  }

  /** The one that an {@code Accept} header prefers, or JSON. */
  public static Format accepted(@Nullable String header) {
    if (header == null || !header.toLowerCase(Locale.ROOT).contains("msgpack")) {
      return JSON;
    }
    QuotedQualityCSV ranked = new QuotedQualityCSV();
    ranked.addValue(header);
    return ranked.getValues().stream()
        .flatMap(name -> Arrays.stream(values()).filter(format -> format.isNamed(name)))
        .findFirst()
        .orElse(JSON);
  }

  /** Whether an {@code Accept} header names only formats that no stream could pass for. */
  public static boolean fitsNoStream(@Nullable String header) {
    return header != null && !header.isBlank() && !MAY_MEAN_A_STREAM.matcher(header).find();
  }

  public String type() {
    return type;
  }

  public String streamType() {
    return streamType;
  }

  /** What a byte costs in the {@link BodyBudget}. MessagePack is held as JSON too. */
  public int weight() {
    return this == JSON ? 1 : 2;
  }

  /** The body as JSON, which is not yet checked if it came as JSON. Throws {@link Refusal}. */
  public byte[] toJson(byte[] body) {
    if (this == MSGPACK && body.length > 0) {
      return MessagePackCodec.toJson(body, false);
    }
    int start = Utf8.markLength(body);
    return start == 0 ? body : Arrays.copyOfRange(body, start, body.length);
  }

  /**
   * Bytes that are not UTF-8 become U+FFFD, and MessagePack's binary values are read as text.
   * Throws {@link Refusal}.
   */
  public JsonNode readAnyText(byte[] body) {
    return JSON.read(
        this == MSGPACK
            ? MessagePackCodec.toJson(body, true)
            : new String(body, StandardCharsets.UTF_8).getBytes(StandardCharsets.UTF_8));
  }

  /** Throws {@link Refusal}. */
  public JsonNode read(byte[] body) {
    byte[] json = toJson(body);
    return EnqueueParser.tree(json, 0, json.length);
  }

  public byte[] write(JsonNode value) {
    return this == JSON ? Json.bytes(value) : MessagePackCodec.write(value);
  }

  /** One message of a stream. With no bytes it is a heartbeat. */
  public byte[] frame(byte[] message) {
    return this == JSON
        ? ByteBuffer.allocate(message.length + 1).put(message).put((byte) '\n').array()
        : ByteBuffer.allocate(message.length + 4).putInt(message.length).put(message).array();
  }

  private boolean isNamed(String mediaType) {
    String name = mediaType.split(";", 2)[0].strip().toLowerCase(Locale.ROOT);
    return name.equals(type)
        || name.equals(streamType)
        || (this == MSGPACK && OTHER_MSGPACK_NAMES.contains(name));
  }
}
