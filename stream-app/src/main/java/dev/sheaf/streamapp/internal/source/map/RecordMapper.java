package dev.sheaf.streamapp.internal.source.map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.fold.jq.JqException;
import dev.sheaf.engine.internal.fold.jq.JqProgram;
import dev.sheaf.engine.internal.fold.jq.JqUse;
import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.protocol.internal.config.SourceEntry.RecordFormat;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import dev.sheaf.streamapp.internal.topics.TraceHeader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * Decodes the records of one source and runs its expression on them. It checks only that an output
 * is an object that fits a record: the router judges it as an enqueue. Thread-safe.
 */
public final class RecordMapper {
  /** The most enqueues that one record may give. */
  public static final int MOST_ENQUEUES = 10_000;

  /** Of one record's enqueues, which are all on the heap at once. */
  private static final int MOST_BYTES = 16 << 20;

  private final SourceEntry source;
  private final RegistryDecoder registry;
  private final JqProgram program;
  private final boolean readsKey;
  private final boolean readsHeaders;

  /** Throws {@link Refusal} if the expression is not valid, which apply would have refused. */
  public RecordMapper(SourceEntry source, RegistryDecoder registry) {
    this.source = source;
    this.registry = registry;
    try {
      program = JqProgram.compile(source.enqueue(), JqUse.SOURCE);
    } catch (JqException e) {
      throw new Refusal(Refusal.Kind.JQ, "enqueue", "enqueue is not valid jq: " + e.getMessage());
    }
    readsKey = program.reads("key");
    readsHeaders = program.reads("headers");
  }

  /**
   * The record's enqueues in order, each a compact JSON object of at most {@link
   * Limits#ENQUEUE_BYTES}. With none, the record is skipped.
   *
   * @throws Refusal if the record is at fault. It then gives no enqueue at all
   * @throws RegistryFailure if the record must be tried again later
   */
  public List<byte[]> map(ConsumerRecord<byte[], byte[]> record) throws RegistryFailure {
    if (record.value() == null && !source.keepsTombstones()) {
      return List.of();
    }
    JsonNode value = decode("value", record.value(), source.format());
    List<JsonNode> outputs;
    try {
      outputs =
          program.outputs(
              value, variables(record), new JqBudget(JqBudget.STEPS_PER_RUN), MOST_ENQUEUES);
    } catch (JqException e) {
      throw new Refusal(Refusal.Kind.JQ, "enqueue", "enqueue failed: " + e.getMessage());
    }
    List<byte[]> enqueues = new ArrayList<>(outputs.size());
    Traceparent header = TraceHeader.of(record.headers());
    int bytes = 0;
    for (JsonNode output : outputs) {
      byte[] enqueue = enqueue(output, header);
      bytes += enqueue.length;
      if (bytes > MOST_BYTES) {
        throw new Refusal(
            Refusal.Kind.TOO_LARGE, "enqueue", "enqueue gave more than 16 MiB for one record");
      }
      enqueues.add(enqueue);
    }
    return enqueues;
  }

  private Map<String, JsonNode> variables(ConsumerRecord<byte[], byte[]> record)
      throws RegistryFailure {
    JsonNode none = NullNode.getInstance();
    return Map.of(
        "key",
        readsKey ? decode("key", record.key(), source.keyFormat()) : none,
        "headers",
        readsHeaders ? headers(record) : none,
        "timestamp",
        record.timestamp() < 0 ? none : LongNode.valueOf(record.timestamp()),
        "topic",
        TextNode.valueOf(record.topic()),
        "partition",
        IntNode.valueOf(record.partition()),
        "offset",
        LongNode.valueOf(record.offset()));
  }

  private JsonNode decode(String part, byte @Nullable [] bytes, RecordFormat format)
      throws RegistryFailure {
    if (bytes == null) {
      return NullNode.getInstance();
    }
    try {
      return switch (format) {
        case JSON -> PlainDecoding.json(bytes, Utf8.markLength(bytes));
        case TEXT -> PlainDecoding.text(bytes);
        case REGISTRY -> registry.decode(bytes);
      };
    } catch (UndecodableBytes e) {
      throw new Refusal(Refusal.Kind.INVALID, "", "the record's " + part + " " + e.getMessage());
    }
  }

  /** The last of a name counts, as in Kafka's own {@code lastHeader}. */
  private static JsonNode headers(ConsumerRecord<byte[], byte[]> record) {
    ObjectNode headers = Json.object();
    for (Header header : record.headers()) {
      byte[] value = header.value();
      if (value == null) {
        headers.putNull(header.key());
      } else if (Utf8.isValid(value, 0, value.length)) {
        headers.put(header.key(), new String(value, StandardCharsets.UTF_8));
      } else {
        // Some other program's binary header must not cost the record.
        headers.putObject(header.key()).put("base64", Base64.getEncoder().encodeToString(value));
      }
    }
    return headers;
  }

  private static byte[] enqueue(JsonNode output, @Nullable Traceparent header) {
    if (!output.isObject()) {
      String advice =
          output.isArray()
              ? "; add | .[] to make an enqueue of each element"
              : output.isNull() ? "; to skip a record, give no output, with select or empty" : "";
      throw new Refusal(
          Refusal.Kind.JQ,
          "enqueue",
          "enqueue must give objects, not " + Json.show(output) + advice);
    }
    if (header != null) {
      byte[] traced = Json.bytes(header.fill(Json.object().setAll((ObjectNode) output)));
      // A header must not cost the record.
      if (traced.length <= Limits.ENQUEUE_BYTES) {
        return traced;
      }
    }
    byte[] bytes = Json.bytes(output);
    if (bytes.length > Limits.ENQUEUE_BYTES) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "enqueue",
          "enqueue gave %d bytes; the limit for one enqueue from a source is %d"
              .formatted(bytes.length, Limits.ENQUEUE_BYTES));
    }
    return bytes;
  }
}
