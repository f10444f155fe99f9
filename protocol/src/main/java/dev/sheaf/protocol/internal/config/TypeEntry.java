package dev.sheaf.protocol.internal.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.BatchParser;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.TenantField;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An entry of {@code types}: the defaults of one type's enqueues, and what overrides them. */
public final class TypeEntry {
  static final String BATCH = "batch";
  static final String QUEUE = "queue";
  static final String MAX_LATENCY = "max_latency";
  private static final String TENANT = "tenant";
  private static final String UNIQUE_KEY = "unique_key";
  private static final String UNIQUE_WHILE = "unique_while";
  private static final String OVERRIDE = "override";

  static final List<String> FIELDS =
      List.of(
          QUEUE,
          BATCH,
          MAX_LATENCY,
          UNIQUE_KEY,
          UNIQUE_WHILE,
          TENANT,
          "retry_limit",
          "backoff",
          "retention",
          Idempotency.WINDOW,
          OVERRIDE);

  private static final List<String> ONLY_IN_ENQUEUES =
      List.of("type", "payload", "run_at", "order_key", Idempotency.KEY, Traceparent.NAME);

  /** What decides which jobs an enqueue meets. Each key is its rule as it was written. */
  record Grouping(
      String queue,
      boolean queueIsForced,
      @Nullable JsonNode tenant,
      @Nullable JsonNode uniqueKey,
      @Nullable JsonNode batchKey,
      @Nullable String listPath) {
    static final Grouping NONE = new Grouping(Policy.DEFAULT_QUEUE, false, null, null, null, null);
  }

  private final String type;
  private final ObjectNode defaults;
  private final TypeOverride override;

  /** That of an enqueue with nothing but these defaults. Its keys and tenant mean nothing. */
  private final Policy sample;

  /** Throws {@link Refusal}. */
  TypeEntry(String type, ObjectNode entry) {
    for (String field : ONLY_IN_ENQUEUES) {
      if (entry.has(field)) {
        throw Refusal.of(field, "can have no default; each enqueue gives its own");
      }
    }
    Fields fields = new Fields("", entry, FIELDS);
    this.type = type;
    this.defaults = Json.object();
    for (String field : FIELDS) {
      if (fields.has(field) && !field.equals(OVERRIDE)) {
        defaults.set(field, entry.get(field));
      }
    }
    if (BatchParser.isOptOut(defaults.get(BATCH))) {
      defaults.remove(BATCH);
    }
    this.sample = sample();
    this.override = TypeOverride.read(fields.get(OVERRIDE));
  }

  public TypeOverride override() {
    return override;
  }

  /** The settings of a job whose enqueue gave none. Its keys and tenant mean nothing. */
  public Policy usual() {
    return override.applyTo(sample, defaults.has(MAX_LATENCY), Set.of());
  }

  /**
   * The defaults that an enqueue gets: those for the fields that it lacks, if they can go with the
   * fields that it has. Its own fields may be wrong in any way; the parser refuses them later.
   */
  public ObjectNode defaultsFor(JsonNode enqueue) {
    ObjectNode given = Json.object();
    for (Map.Entry<String, JsonNode> field : defaults.properties()) {
      if (!enqueue.hasNonNull(field.getKey())) {
        given.set(field.getKey(), field.getValue());
      }
    }
    JsonNode ownBatch = enqueue.path(BATCH);
    if (ownBatch.isObject() || enqueue.hasNonNull("order_key")) {
      given.remove(UNIQUE_KEY);
    }
    if (enqueue.hasNonNull(UNIQUE_KEY)) {
      given.remove(BATCH);
    } else if (!given.has(UNIQUE_KEY)) {
      given.remove(UNIQUE_WHILE);
    }
    if (!enqueue.hasNonNull(Idempotency.KEY)) {
      given.remove(Idempotency.WINDOW);
    }
    if (given.has(MAX_LATENCY) && millis(ownBatch.get("max_delay"), 0) > sample.maxLatencyMs()) {
      given.remove(MAX_LATENCY);
    }
    if (given.get(BATCH) instanceof ObjectNode batch
        && requireNonNull(sample.batch()).maxDelayMs()
            > millis(enqueue.get(MAX_LATENCY), Long.MAX_VALUE)) {
      // Only the wait is at odds with the enqueue. Its handler still counts on the batch's limit.
      given.set(BATCH, batch.deepCopy().remove(List.of("max_delay", "quiet")));
    }
    return given;
  }

  /** The enqueue with its {@linkplain #defaultsFor defaults}. Throws {@link Refusal}. */
  public ObjectNode complete(ObjectNode enqueue) {
    ObjectNode given = defaultsFor(enqueue);
    if (enqueue.hasNonNull(PayloadRef.FIELD)) {
      for (String field : List.of(BATCH, UNIQUE_KEY, TENANT)) {
        if (given.has(field)) {
          throw new Refusal(
              Refusal.Kind.TOO_LARGE,
              field,
              "an enqueue above %d bytes must state its own %s, since the service never reads its payload"
                  .formatted(Limits.ENQUEUE_BYTES, field));
        }
      }
    }
    return Json.object().<ObjectNode>setAll(enqueue).setAll(given);
  }

  /** The same refusal, which also says so if the field at fault is one of these defaults. */
  public Refusal explain(Refusal refusal, JsonNode enqueue) {
    // A payload that was small enough to be read is too large only for the way its batch splits it.
    String field =
        refusal.kind() == Refusal.Kind.TOO_LARGE
                && refusal.field().equals("payload")
                && refusal.getMessage().contains("split")
            ? BATCH
            : refusal.field().replaceFirst("\\..*", "");
    return !defaultsFor(enqueue).has(field)
        ? refusal
        : new Refusal(
            refusal.kind(),
            refusal.field(),
            "%s (%s is a default of type %s in the configuration)"
                .formatted(refusal.getMessage(), field, Json.quote(type)));
  }

  /** Where it sends an enqueue that names no queue, if it says. */
  Optional<String> queue() {
    return Optional.ofNullable(override.queue())
        .or(() -> Optional.of(sample.queue()).filter(queue -> defaults.has(QUEUE)));
  }

  BatchRule.@Nullable Jq customFold() {
    return sample.batch() != null && sample.batch().form() instanceof BatchRule.Jq jq ? jq : null;
  }

  Grouping grouping() {
    BatchRule.ListForm list = sample.listForm();
    return new Grouping(
        queue().orElse(Policy.DEFAULT_QUEUE),
        override.queue() != null,
        defaults.get(TENANT),
        defaults.get(UNIQUE_KEY),
        defaults.path(BATCH).get("key"),
        list == null ? null : list.path());
  }

  /** Has the parser judge the defaults, with stand-ins for all that an enqueue would bring. */
  private Policy sample() {
    ObjectNode enqueue = defaults.deepCopy().put("type", type).put(Idempotency.KEY, "any");
    if (TenantField.pathOf(defaults.get(TENANT)) != null) {
      enqueue.remove(TENANT);
    }
    if (defaults.has(UNIQUE_WHILE) && !defaults.has(UNIQUE_KEY)) {
      UniqueRule.Scope.of(new Fields("", defaults, FIELDS));
      enqueue.remove(UNIQUE_WHILE);
    }
    enqueue.set("payload", MissingNode.getInstance());
    return EnqueueParser.parse(enqueue, 0).policy();
  }

  private static long millis(@Nullable JsonNode duration, long otherwise) {
    if (duration == null || duration.isNull()) {
      return otherwise;
    }
    try {
      return Fields.millis(duration);
    } catch (IllegalArgumentException refusedByTheParser) {
      return otherwise;
    }
  }
}
