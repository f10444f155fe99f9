package dev.sheaf.engine.internal.route;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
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
  private static final byte[][] OWN_TIMES = spelt(TIMES.stream());
  private static final byte[][] OWN_TEXTS =
      spelt(
          Stream.of(
              TenantField.FIELD, Traceparent.NAME, Idempotency.KEY, "order_key", "unique_key"));

  private final TapeKeys keys;
  private final @Nullable List<Tape.Step> list;
  private final @Nullable List<Tape.Step> dedupBy;
  private final @Nullable String timeField;
  private final Tape.@Nullable Step time;
  private final Tape.@Nullable Step idempotencyKey;
  private final Tape.@Nullable Step trace;
  private final long windowMs;
  private final int sharedBytes;

  /**
   * @param sample an enqueue of this shape, which is on the tape
   * @param json the same, with its type's defaults
   */
  EnqueueShape(ValidEnqueue sample, JsonNode json, Tape tape) {
    BatchRule.ListForm form = sample.policy().listForm();
    JsonPath listPath = form == null ? null : JsonPath.parse(form.path());
    list = listPath == null ? null : Tape.Step.of(listPath);
    dedupBy =
        form == null || form.dedupBy() == null
            ? null
            : Tape.Step.of(JsonPath.parse(form.dedupBy()));
    sharedBytes =
        Json.bytes(json.path("batch")).length + Json.bytes(json.path("unique_key")).length;
    keys = new TapeKeys(sample.policy(), json, listPath, tape);
    timeField = TIMES.stream().filter(json::hasNonNull).findAny().orElse(null);
    time = timeField == null ? null : Tape.Step.named(timeField);
    idempotencyKey = sample.idempotency() == null ? null : Tape.Step.named(Idempotency.KEY);
    windowMs = sample.idempotency() == null ? 0 : sample.idempotency().windowMs();
    trace = sample.traceparent() == null ? null : Tape.Step.named(Traceparent.NAME);
  }

  /** The size of the rules that it holds, which may come from its type and not from its text. */
  int sharedBytes() {
    return sharedBytes;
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
    Policy own = keys.policy(tape, at);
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

  private static JsonNode field(Tape tape, Tape.Step name) {
    return tape.node(tape.find(Tape.ROOT, name));
  }

  private static boolean isAny(Tape tape, int field, byte[][] names) {
    for (byte[] name : names) {
      if (tape.isNamed(field, name)) {
        return true;
      }
    }
    return false;
  }

  private static byte[][] spelt(Stream<String> names) {
    return names.map(name -> requireNonNull(Tape.Step.named(name).name())).toArray(byte[][]::new);
  }
}
