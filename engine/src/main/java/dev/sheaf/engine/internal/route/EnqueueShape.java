package dev.sheaf.engine.internal.route;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.DerivedKey;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.TenantField;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the enqueues of one kind have in common: all but their payloads, the keys that they spell
 * out, their start times and their trace contexts. It reads those from a {@link Tape}.
 */
final class EnqueueShape {
  private static final Tape.Step PAYLOAD = Tape.Step.named("payload");
  private static final Tape.Step BATCH = Tape.Step.named("batch");
  private static final Tape.Step KEY = Tape.Step.named("key");
  private static final List<String> TIMES = List.of("run_at", "ready_at");
  private static final List<byte[]> OWN_TIMES = spelt(TIMES.stream());
  private static final List<byte[]> OWN_TEXTS =
      spelt(
          Stream.of(
              TenantField.FIELD, Traceparent.NAME, Idempotency.KEY, "order_key", "unique_key"));

  /** Gives one of an enqueue's keys, or null if it cannot tell. May throw {@link Refusal}. */
  private interface KeyReader {
    @Nullable String read(Tape tape, int payload);
  }

  private final Policy policy;

  /** In the order of {@link Policy#withKeys}. */
  private final List<KeyReader> keys = new ArrayList<>();

  private final @Nullable List<Tape.Step> list;
  private final @Nullable List<Tape.Step> dedupBy;
  private final @Nullable String timeField;
  private final Tape.@Nullable Step time;
  private final Tape.@Nullable Step idempotencyKey;
  private final Tape.@Nullable Step trace;
  private final long windowMs;

  /**
   * @param sample an enqueue of this shape, which is on the tape
   * @param json the same, with its type's defaults
   */
  EnqueueShape(ValidEnqueue sample, JsonNode json, Tape tape) {
    policy = sample.policy();
    BatchRule.ListForm form = policy.listForm();
    JsonPath listPath = form == null ? null : JsonPath.parse(form.path());
    list = listPath == null ? null : Tape.Step.of(listPath);
    dedupBy =
        form == null || form.dedupBy() == null
            ? null
            : Tape.Step.of(JsonPath.parse(form.dedupBy()));
    timeField = TIMES.stream().filter(json::hasNonNull).findAny().orElse(null);
    time = timeField == null ? null : Tape.Step.named(timeField);
    idempotencyKey = sample.idempotency() == null ? null : Tape.Step.named(Idempotency.KEY);
    windowMs = sample.idempotency() == null ? 0 : sample.idempotency().windowMs();
    trace = sample.traceparent() == null ? null : Tape.Step.named(Traceparent.NAME);
    if (policy.batch() != null) {
      keys.add(keyAt(".batch.key", json, listPath, tape));
    }
    if (policy.unique() != null) {
      keys.add(keyAt(".unique_key", json, null, tape));
    }
    if (policy.orderKey() != null) {
      keys.add(spelledAt(".order_key", policy.orderKey(), tape));
    }
    if (policy.tenant() != null) {
      JsonPath path = TenantField.pathOf(json.get(TenantField.FIELD));
      keys.add(path == null ? spelledAt(".tenant", policy.tenant(), tape) : tenantAt(path));
    }
  }

  /** Writes text that is the same just for the enqueues of one shape. The tape has an object. */
  static void write(Tape tape, Out out) {
    for (int field = tape.first(Tape.ROOT);
        field < tape.next(Tape.ROOT);
        field = tape.next(field)) {
      tape.writeName(field, out);
      byte kind = tape.kind(field);
      boolean own =
          (kind == '"' && isAny(tape, field, OWN_TEXTS))
              || (kind != 'n' && isAny(tape, field, OWN_TIMES))
              || tape.isNamed(field, requireNonNull(PAYLOAD.name()));
      if (!own) {
        int key =
            tape.isNamed(field, requireNonNull(BATCH.name())) ? tape.find(field, KEY) : Tape.NONE;
        boolean spelled = key != Tape.NONE && tape.kind(key) == '"';
        tape.write(tape.start(field), spelled ? tape.start(key) : tape.end(field), out);
        tape.write(spelled ? tape.end(key) : tape.end(field), tape.end(field), out);
      }
      out.number(',');
    }
  }

  /**
   * The enqueue of this shape that is on the tape. Null, or a {@link Refusal}, leaves it to the
   * parser.
   */
  @Nullable ValidEnqueue read(Tape tape, long acceptedAt) {
    int at = tape.find(Tape.ROOT, PAYLOAD);
    Payload payload = list == null ? new Payload.Whole(tape.bytes(at)) : listed(tape, at, list);
    Policy own = policy(tape, at);
    if (payload == null || own == null) {
      return null;
    }
    long runAt =
        time == null
            ? acceptedAt
            : EnqueueParser.runAt(Json.object().set(timeField, field(tape, time)), own, acceptedAt);
    ValidEnqueue enqueue =
        new ValidEnqueue(
            own,
            runAt,
            runAt > acceptedAt,
            payload,
            idempotencyKey == null
                ? null
                : new Idempotency(
                    Names.key(Idempotency.KEY, field(tape, idempotencyKey).textValue()), windowMs),
            trace == null
                ? null
                : Traceparent.parse(Traceparent.NAME, field(tape, trace).textValue()));
    EnqueueParser.checkSizes(enqueue);
    return enqueue;
  }

  private @Nullable Policy policy(Tape tape, int payload) {
    if (keys.isEmpty()) {
      return policy;
    }
    List<String> found = new ArrayList<>(keys.size());
    for (KeyReader reader : keys) {
      String key = reader.read(tape, payload);
      if (key == null) {
        return null;
      }
      found.add(key);
    }
    Iterator<String> each = found.iterator();
    return policy.withKeys(unused -> each.next());
  }

  private Payload.@Nullable Listed listed(Tape tape, int payload, List<Tape.Step> path) {
    int array = tape.find(payload, path);
    if (array == Tape.NONE || tape.kind(array) != '[') {
      return null;
    }
    List<byte[]> items = new ArrayList<>(1);
    for (int item = tape.first(array); item < tape.next(array); item = tape.next(item)) {
      if (dedupBy != null) {
        int identity = tape.find(item, dedupBy);
        if (identity == Tape.NONE || tape.kind(identity) == 'n') {
          return null;
        }
      }
      items.add(tape.bytes(item));
    }
    return new Payload.Listed(
        tape.bytes(tape.start(payload), tape.start(array) + 1),
        items,
        tape.bytes(tape.end(array) - 1, tape.end(payload)));
  }

  private KeyReader keyAt(String path, JsonNode json, @Nullable JsonPath listPath, Tape sample) {
    JsonNode spec = JsonPath.parse(path).find(json);
    if (spec != null && spec.isTextual()) {
      return spelledAt(path, spec.textValue(), sample);
    }
    JsonNode given = spec == null || spec.isNull() ? Json.object() : spec;
    return new TapeKey(policy.type(), DerivedKey.recipe(path, given, listPath))::of;
  }

  /** Unless the sample spells the key out, it is the same for all: a default, or a number. */
  private static KeyReader spelledAt(String path, String key, Tape sample) {
    List<Tape.Step> steps = Tape.Step.of(JsonPath.parse(path));
    int own = sample.find(Tape.ROOT, steps);
    return own == Tape.NONE || sample.kind(own) != '"'
        ? (tape, payload) -> key
        : (tape, payload) -> Names.key(path, tape.node(tape.find(Tape.ROOT, steps)).textValue());
  }

  private static KeyReader tenantAt(JsonPath path) {
    List<Tape.Step> steps = Tape.Step.of(path);
    return (tape, payload) -> {
      int tenant = tape.find(payload, steps);
      return tenant == Tape.NONE ? null : TenantField.found(path, tape.node(tenant));
    };
  }

  private static JsonNode field(Tape tape, Tape.Step name) {
    return tape.node(tape.find(Tape.ROOT, name));
  }

  private static boolean isAny(Tape tape, int field, List<byte[]> names) {
    for (byte[] name : names) {
      if (tape.isNamed(field, name)) {
        return true;
      }
    }
    return false;
  }

  private static List<byte[]> spelt(Stream<String> names) {
    return names.map(name -> requireNonNull(Tape.Step.named(name).name())).toList();
  }
}
