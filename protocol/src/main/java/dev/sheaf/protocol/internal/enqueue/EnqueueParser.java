package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonFault;
import dev.sheaf.protocol.internal.json.JsonPath;
import dev.sheaf.protocol.internal.json.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Validates an enqueue and fills in its defaults, or throws {@link Refusal}. The clients and the
 * service both use it, so they accept the same enqueues.
 */
public final class EnqueueParser {
  private static final long ABSENT = -1;
  private static final List<String> FIELDS =
      List.of(
          "type",
          "payload",
          "queue",
          "batch",
          "max_latency",
          "run_at",
          "ready_at",
          "unique_key",
          "unique_while",
          "order_key",
          "tenant",
          "retry_limit",
          "backoff",
          "retention",
          Idempotency.KEY,
          Idempotency.WINDOW,
          Traceparent.NAME,
          PayloadRef.FIELD);
  private static final List<String> BACKOFF = List.of("base_ms", "exponent", "jitter_ms");
  private static final List<String> RETENTION = List.of("completed_ms", "dead_ms");

  private EnqueueParser() {}

  /** Validates an enqueue's text. {@code acceptedAt} is the default of its {@code run_at}. */
  public static ValidEnqueue parse(byte[] utf8, int offset, int length, long acceptedAt) {
    checkSize("the enqueue", length);
    ValidEnqueue enqueue = parse(tree(utf8, offset, length), acceptedAt);
    checkSizes(enqueue);
    return enqueue;
  }

  /**
   * Validates all but the sizes, so that a client can still cut a long list into several enqueues.
   */
  public static ValidEnqueue parse(JsonNode json, long acceptedAt) {
    Wrapping.checkJson(json);
    if (!json.isObject()) {
      throw invalid("an enqueue must be a JSON object, not " + Json.show(json));
    }
    refusePriority(json);
    Fields fields = new Fields("", json, FIELDS);
    String type = type(fields);
    PayloadRef large = large(fields, json, acceptedAt);
    JsonNode payload = large != null ? NullNode.getInstance() : payload(json);
    JsonNode batchJson = batch(fields);
    BatchParser.Parsed batch =
        batchJson == null ? null : new BatchParser(batchJson, type, payload, large).parse();
    Policy policy = policy(fields, type, payload, batch == null ? null : batch.rule(), large);
    long runAt = runAt(fields, policy, acceptedAt);
    return new ValidEnqueue(
        policy,
        runAt,
        runAt > acceptedAt,
        batch == null ? new Payload.Whole(Json.bytes(payload)) : batch.payload(),
        Idempotency.parse(fields),
        traceparent(fields));
  }

  /**
   * The start that an object's {@code run_at} or {@code ready_at} gives an enqueue with this
   * policy.
   */
  public static long runAt(JsonNode json, Policy policy, long acceptedAt) {
    return runAt(new Fields("", json, FIELDS), policy, acceptedAt);
  }

  /** Validates a list alone, as if it were a payload, and returns its items as they are stored. */
  public static List<byte[]> items(byte[] utf8) {
    JsonNode list = tree(utf8, 0, utf8.length);
    checkShape(list, Json.MAX_NESTING);
    return ListCutter.cut(list, JsonPath.ROOT).items();
  }

  /** Parses text that may be anything. */
  public static JsonNode tree(byte[] utf8, int offset, int length) {
    if (!Utf8.isValid(utf8, offset, length)) {
      Wrapping.checkBytes(utf8, offset, length);
      throw invalid("the enqueue is not valid UTF-8");
    }
    try {
      return Json.parse(utf8, offset, length);
    } catch (JsonFault e) {
      Wrapping.checkBytes(utf8, offset, length);
      throw malformed(e);
    }
  }

  public static void checkSizes(ValidEnqueue enqueue) {
    checkSize("the payload, written compactly,", enqueue.payload().size());
    if (enqueue.payload() instanceof Payload.Listed listed && listed.items().size() > 1) {
      long batches = enqueue.batches();
      if (batches > Limits.BATCHES_FROM_CONTRIBUTION) {
        throw tooLarge(
            "the list would be split into "
                + batches
                + " batches; the limit is "
                + Limits.BATCHES_FROM_CONTRIBUTION
                + ". Raise batch.limit or batch.max_bytes, or send shorter lists");
      }
      long repeated = batches * (listed.prefix().length + listed.suffix().length);
      if (repeated > Limits.BYTES_FROM_CONTRIBUTION) {
        throw tooLarge(
            "splitting the list would repeat the fields outside it for "
                + repeated
                + " bytes; the limit is "
                + Limits.BYTES_FROM_CONTRIBUTION);
      }
    }
  }

  public static void checkSize(String what, int bytes) {
    if (bytes > Limits.ENQUEUE_BYTES) {
      throw tooLarge(what + " has " + bytes + " bytes; the limit is " + Limits.ENQUEUE_BYTES);
    }
  }

  static Refusal malformed(JsonFault fault) {
    return switch (fault.kind()) {
      case EMPTY -> invalid("the enqueue is empty");
      case SEVERAL_VALUES ->
          invalid("more follows the first JSON value; put several enqueues in one array");
      case REPEATED_FIELD -> new Refusal(Refusal.Kind.INVALID, fault.field(), fault.getMessage());
      case TOO_DEEP -> tooDeep();
      case TOO_LONG -> longNumber();
      case SYNTAX -> invalid("not valid JSON: " + fault.getMessage());
    };
  }

  private static @Nullable JsonNode batch(Fields fields) {
    JsonNode batch = fields.get("batch");
    return BatchParser.isOptOut(batch) ? null : batch;
  }

  private static @Nullable Traceparent traceparent(Fields fields) {
    String text = fields.text(Traceparent.NAME);
    return text == null ? null : Traceparent.parse(Traceparent.NAME, text);
  }

  private static String type(Fields fields) {
    String type = fields.text("type");
    if (type == null) {
      throw fields.refuse("type", "is required");
    }
    return Names.name("type", type);
  }

  /** The payload of an enqueue, checked for its shape alone. */
  public static JsonNode payload(JsonNode json) {
    JsonNode payload = json.get("payload");
    if (payload == null) {
      throw Refusal.of("payload", "is required; it may be null");
    }
    checkShape(payload, Json.MAX_NESTING);
    return payload;
  }

  private static @Nullable PayloadRef large(Fields fields, JsonNode json, long acceptedAt) {
    JsonNode ref = fields.get(PayloadRef.FIELD);
    if (ref == null) {
      return null;
    }
    if (json.has("payload")) {
      throw fields.refuse(PayloadRef.FIELD, "stands in place of payload; give only one");
    }
    String why =
        "must be given as a string with a payload_ref, since the service never reads that payload";
    if (batch(fields) != null && !json.at("/batch/key").isTextual()) {
      throw Refusal.of("batch.key", why);
    }
    if (fields.has("unique_key") && !json.get("unique_key").isTextual()) {
      throw Refusal.of("unique_key", why);
    }
    return PayloadRef.parse(ref, acceptedAt);
  }

  private static void checkShape(JsonNode value, int levelsLeft) {
    if (value.isContainerNode()) {
      if (levelsLeft == 0) {
        throw tooDeep();
      }
      for (JsonNode child : value) {
        checkShape(child, levelsLeft - 1);
      }
    } else if (value.isBigDecimal() || value.isBigInteger()) {
      if (value.asText().length() > Json.MAX_NUMBER_LENGTH
          || Math.abs((long) value.decimalValue().scale()) > 1_000_000_000) {
        throw longNumber();
      }
    } else if ((value.isDouble() || value.isFloat()) && !Double.isFinite(value.doubleValue())) {
      throw Refusal.of("payload", "holds " + value.asText() + ", which JSON cannot express");
    }
  }

  private static Policy policy(
      Fields fields,
      String type,
      JsonNode payload,
      @Nullable BatchRule batch,
      @Nullable PayloadRef large) {
    String queue = fields.text("queue");
    String orderKey = fields.text("order_key");
    UniqueRule unique = unique(fields, type, payload);
    if (unique != null && (batch != null || orderKey != null)) {
      throw fields.refuse(
          "unique_key", "cannot go with " + (batch != null ? "batch" : "order_key"));
    }
    long delay = batch == null ? 0 : Math.max(0, batch.maxDelayMs());
    long latency = fields.duration("max_latency", Policy.DEFAULT_MAX_LATENCY_MS + delay);
    if (delay > latency) {
      throw Refusal.of(
          "batch.max_delay",
          Durations.format(delay) + " is above max_latency " + Durations.format(latency));
    }
    return new Policy(
        queue == null ? Policy.DEFAULT_QUEUE : Names.name("queue", queue),
        type,
        latency,
        batch,
        unique,
        orderKey == null ? null : Names.key("order_key", orderKey),
        retryLimit(fields),
        backoff("backoff", fields.get("backoff")),
        retention(fields.get("retention")),
        large,
        TenantField.parse(fields.get("tenant"), large == null ? payload : null),
        null);
  }

  static void refusePriority(JsonNode json) {
    if (json.has("priority")) {
      throw Refusal.of(
          "priority", "does not exist in Sheaf; say how soon the job must start with max_latency");
    }
  }

  static @Nullable Integer retryLimit(Fields fields) {
    long limit = fields.integer("retry_limit", 0, Integer.MAX_VALUE - 1, ABSENT);
    return limit == ABSENT ? null : (int) limit;
  }

  private static long runAt(Fields fields, Policy policy, long acceptedAt) {
    if (fields.has("run_at") && fields.has("ready_at")) {
      throw fields.refuse("ready_at", "is another name for run_at; give only one");
    }
    String field = fields.has("ready_at") ? "ready_at" : "run_at";
    long runAt = fields.time(field, acceptedAt);
    if (runAt <= acceptedAt || (policy.batch() == null && policy.orderKey() == null)) {
      return runAt;
    }
    if (runAt <= acceptedAt + Limits.CLOCK_SLACK_MS) {
      return acceptedAt;
    }
    if (policy.orderKey() != null) {
      throw fields.refuse("order_key", "cannot go with a " + field + " in the future");
    }
    return runAt;
  }

  private static @Nullable UniqueRule unique(Fields fields, String type, JsonNode payload) {
    JsonNode key = fields.get("unique_key");
    UniqueRule.Scope scope = UniqueRule.Scope.of(fields);
    if (key == null) {
      if (fields.has("unique_while")) {
        throw fields.refuse("unique_while", "needs a unique_key");
      }
      return null;
    }
    return new UniqueRule(DerivedKey.from("unique_key", key, type, payload, null), scope);
  }

  /** Reads a backoff that stands in {@code field}. */
  public static @Nullable Backoff backoff(String field, @Nullable JsonNode json) {
    if (json == null) {
      return null;
    }
    Fields fields = new Fields(field, json, BACKOFF);
    return new Backoff(
        fields.integer("base_ms", 0, Limits.DURATION_MS, Backoff.DEFAULT.baseMs()),
        fields.number("exponent", 0, 100, Backoff.DEFAULT.exponent()),
        fields.integer("jitter_ms", 0, Limits.DURATION_MS, Backoff.DEFAULT.jitterMs()));
  }

  static @Nullable Retention retention(@Nullable JsonNode json) {
    if (json == null) {
      return null;
    }
    Fields fields = new Fields("retention", json, RETENTION);
    return new Retention(
        fields.integer("completed_ms", 0, Limits.DURATION_MS, Retention.DEFAULT.completedMs()),
        fields.integer("dead_ms", 0, Limits.DURATION_MS, Retention.DEFAULT.deadMs()));
  }

  private static Refusal tooDeep() {
    return Refusal.of(
        "payload", "is nested too deeply; the limit is " + Json.MAX_NESTING + " levels");
  }

  private static Refusal longNumber() {
    return invalid(
        "a number is too long; the limit is "
            + Json.MAX_NUMBER_LENGTH
            + " characters and an exponent of 9 digits");
  }

  private static Refusal invalid(String message) {
    return new Refusal(Refusal.Kind.INVALID, "", message);
  }

  private static Refusal tooLarge(String message) {
    return new Refusal(Refusal.Kind.TOO_LARGE, "payload", message);
  }
}
