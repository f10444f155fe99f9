package dev.sheaf.protocol.internal.enqueue;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import dev.sheaf.protocol.internal.wire.Topics;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Where a large payload lies in the chunk topic. An enqueue has it as {@code payload_ref}, in place
 * of its payload.
 *
 * <p>A shard never sees such a payload. It stores a stand-in: for a batch, the list of the items'
 * indexes, and otherwise null. So verdicts and bisection take the batch apart as they do any other,
 * and whoever fetches the payload keeps the items that the stand-in still names.
 *
 * @param offsets of the chunks, in order
 * @param sha256 of the whole payload, in lowercase hex
 * @param writtenAt the broker's timestamp of the first chunk
 * @param items the length of the batch's list; 1 for a job that is no batch
 */
public record PayloadRef(
    String id,
    int partition,
    List<Long> offsets,
    int bytes,
    String sha256,
    long writtenAt,
    int items) {
  public static final String FIELD = "payload_ref";

  private static final List<String> REQUIRED =
      List.of("id", "partition", "offsets", "bytes", "sha256", "written_at");
  private static final List<String> FIELDS =
      Stream.concat(REQUIRED.stream(), Stream.of("items")).toList();
  private static final Pattern SHA_256 = Pattern.compile("[0-9a-fA-F]{64}");

  /** The key of a chunk's record, with chunks counted from 0. */
  public static byte[] chunkKey(String id, int chunk) {
    return (id + "/" + chunk).getBytes(StandardCharsets.UTF_8);
  }

  /** Refuses a payload that is too large even for chunks. */
  public static void checkSize(long bytes) {
    if (bytes > Limits.LARGE_PAYLOAD_BYTES) {
      throw tooLarge(String.valueOf(bytes));
    }
  }

  /** {@code bytes} may be a phrase, such as "more than 5", if the payload was not read whole. */
  public static Refusal tooLarge(String bytes) {
    return new Refusal(
        Refusal.Kind.TOO_LARGE,
        "payload",
        "the payload has "
            + bytes
            + " bytes; the limit is 32 MiB ("
            + Limits.LARGE_PAYLOAD_BYTES
            + " bytes)");
  }

  static PayloadRef parse(JsonNode json, long acceptedAt) {
    Fields fields = new Fields(FIELD, json, FIELDS);
    for (String field : REQUIRED) {
      if (!fields.has(field)) {
        throw fields.refuse(field, "is required");
      }
    }
    long bytes = fields.integer("bytes", 1, Long.MAX_VALUE, 0);
    checkSize(bytes);
    String id = requireNonNull(fields.text("id"));
    if (!Topics.isPart(id)) {
      throw fields.refuse(
          "id", "must be 1 to 64 letters, digits, - or _, and start with a letter or digit");
    }
    String hash = requireNonNull(fields.text("sha256"));
    if (!SHA_256.matcher(hash).matches()) {
      throw fields.refuse("sha256", "must be 64 hex digits, not " + Json.quote(hash));
    }
    long writtenAt = fields.time("written_at", 0);
    if (acceptedAt - writtenAt > Limits.CHUNK_GRACE_MS) {
      throw fields.refuse(
          "written_at",
          "is more than an hour before the enqueue, so its chunks may be gone; send them again");
    }
    return new PayloadRef(
        id,
        (int) fields.integer("partition", 0, Integer.MAX_VALUE, 0),
        offsets(fields),
        (int) bytes,
        hash.toLowerCase(Locale.ROOT),
        writtenAt,
        (int) fields.integer("items", 0, Limits.BATCH_LIMIT, 1));
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object().put("id", id).put("partition", partition);
    offsets.forEach(json.putArray("offsets")::add);
    return json.put("bytes", bytes)
        .put("sha256", sha256)
        .put("written_at", writtenAt)
        .put("items", items);
  }

  Payload.Listed listStandIn() {
    return ListCutter.cut(
        Json.MAPPER.valueToTree(IntStream.range(0, items).toArray()), JsonPath.ROOT);
  }

  private static List<Long> offsets(Fields fields) {
    JsonNode list = requireNonNull(fields.get("offsets"));
    if (!list.isArray()
        || list.isEmpty()
        || list.size() > Limits.CHUNKS_IN_PAYLOAD
        || !IntStream.range(0, list.size()).allMatch(i -> isOffset(list.get(i)))) {
      throw fields.refuse(
          "offsets",
          "must list the offsets of 1 to "
              + Limits.CHUNKS_IN_PAYLOAD
              + " chunks, not "
              + Json.show(list));
    }
    return IntStream.range(0, list.size()).mapToObj(i -> list.get(i).longValue()).toList();
  }

  private static boolean isOffset(JsonNode value) {
    return value.isIntegralNumber() && value.canConvertToLong() && value.longValue() >= 0;
  }
}
