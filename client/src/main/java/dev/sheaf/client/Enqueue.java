package dev.sheaf.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.bind.ApplicationJson;
import dev.sheaf.client.internal.bind.OffsetKeys;
import dev.sheaf.client.internal.bind.PayloadJson;
import dev.sheaf.client.internal.libraries.LeastVersions;
import dev.sheaf.client.internal.send.CheckedSettings;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.client.internal.text.JsonText;
import dev.sheaf.client.internal.text.SenderCheck;
import dev.sheaf.client.internal.trace.Tracer;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.TenantField;
import dev.sheaf.protocol.internal.enqueue.Times;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a producer sends to have a job run: a type, a payload and settings. Make it with a {@link
 * JobKind}, or untyped with {@link #of}. It is checked as a whole when it is sent. Immutable; each
 * setter returns a copy.
 *
 * <p>Only the settings that were set are sent. For the others the service takes the defaults that
 * its configuration has for the type, and failing that, the defaults that are named here.
 */
public final class Enqueue {
  private final ObjectNode json;

  /**
   * Lets sending skip the check of a kind's settings. Null with no kind, or after a change to them.
   */
  private final @Nullable CheckedSettings settings;

  /** Null unless the payload has a time with a named zone. */
  private final @Nullable OffsetKeys keys;

  private Enqueue(ObjectNode json, @Nullable CheckedSettings settings, @Nullable OffsetKeys keys) {
    this.json = json;
    this.settings = settings;
    this.keys = keys;
  }

  /** The payload is anything that Jackson can write: a record, a map, a list, a tree, null. */
  public static Enqueue of(String type, @Nullable Object payload) {
    LeastVersions.check();
    return ofType(type).payload(ApplicationJson.current(), payload, null);
  }

  /** The JSON object that any Kafka producer could send. Throws {@link InvalidEnqueueException}. */
  public static Enqueue fromJson(String text) {
    LeastVersions.check();
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      throw new InvalidEnqueueException(
          new Refusal(
              Refusal.Kind.INVALID,
              "",
              "the enqueue holds half of a surrogate pair, which is not Unicode text"));
    }
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    JsonNode json = checked(() -> EnqueueText.tree(utf8));
    check(json);
    return new Enqueue((ObjectNode) json, null, null);
  }

  /** The default is {@code default}. A queue needs no declaring. */
  public Enqueue queue(String name) {
    return with(copy().put("queue", name));
  }

  /** The earliest start. The default is when Kafka accepts the enqueue. */
  public Enqueue runAt(Instant time) {
    return with(copy().put("run_at", time.toString()).without("ready_at"));
  }

  /**
   * How long after its earliest start the job should have started. Workers take the earliest
   * deadline first. The default is 10 minutes plus any {@link Batching#maxDelay}.
   */
  public Enqueue maxLatency(Duration latency) {
    return with(copy().put("max_latency", latency.toString()));
  }

  public Enqueue batch(Batching batching) {
    return with(copy().set("batch", batching.json()));
  }

  /** Makes it a job of its own, even if its kind or the configuration has a batch for its type. */
  public Enqueue unbatched() {
    return with(copy().put("batch", false));
  }

  /**
   * Whose work it is: any text of up to 255 bytes. Tenants take turns in a queue, and never share a
   * batch, an order key or a unique key.
   */
  public Enqueue tenant(String name) {
    return new Enqueue(
        copy().put(TenantField.FIELD, checked(() -> Names.key(TenantField.FIELD, name))),
        settings,
        keys);
  }

  /**
   * The {@linkplain #tenant tenant} is the text or number at this path in the payload, such as
   * {@code .account}. An enqueue that has none there is refused.
   */
  public Enqueue tenantAt(String path) {
    return with(copy().set(TenantField.FIELD, Json.object().put("path", path)));
  }

  /** While a job holds this key, another enqueue with it adds nothing. Not with a batch. */
  public Enqueue unique(Key key, UniqueWhile scope) {
    return with(
        copy()
            .put("unique_while", scope.name().toLowerCase(Locale.ROOT))
            .set("unique_key", key.json()));
  }

  /** Jobs of one queue and order key run one at a time, in enqueue order, through their retries. */
  public Enqueue orderKey(String key) {
    return with(copy().put("order_key", key));
  }

  /**
   * Makes resending safe: within 24 hours of its first acceptance, the same enqueue with the same
   * key adds nothing, even after its job has gone, and gets the first one's receipt. It goes with
   * any other setting. Give different enqueues different keys: the payload is not compared.
   */
  public Enqueue idempotencyKey(String key) {
    return new Enqueue(
        copy().put(Idempotency.KEY, checked(() -> Names.key(Idempotency.KEY, key))),
        settings,
        keys);
  }

  /** Like {@link #idempotencyKey(String)}, for a window of up to 7 days. */
  public Enqueue idempotencyKey(String key, Duration window) {
    return with(idempotencyKey(key).json.put("idempotency_window", window.toString()));
  }

  /**
   * Gives this enqueue a random {@linkplain #idempotencyKey(String) idempotency key}, unless it has
   * one. To resend it, send the returned object again.
   */
  public Enqueue idempotent() {
    return json.hasNonNull(Idempotency.KEY) ? this : idempotencyKey(UUID.randomUUID().toString());
  }

  /**
   * The W3C trace context that the job is to show among its {@linkplain Job#traceparents trace
   * contexts}. It is no part of any key. With OpenTelemetry, the default is the context that is
   * current when the enqueue is sent; see {@link Tracing}.
   *
   * @throws InvalidEnqueueException if it is malformed
   */
  public Enqueue traceparent(String context) {
    return tracedBy(checked(() -> Traceparent.parse(Traceparent.NAME, context)).toString());
  }

  /** How many retries follow the first attempt. The default is 25. */
  public Enqueue retryLimit(int retries) {
    return with(copy().put("retry_limit", retries));
  }

  /**
   * After failure number a, the job waits {@code base}, plus a^{@code exponent} seconds, plus a
   * times a random part of {@code jitter}. The defaults are 15 s, 4 and 30 s.
   */
  public Enqueue backoff(Duration base, double exponent, Duration jitter) {
    return with(putBackoff(copy(), base, exponent, jitter));
  }

  /** How long a finished job can still be read. The defaults are no time at all, and 7 days. */
  public Enqueue retention(Duration completed, Duration dead) {
    return with(putRetention(copy(), completed, dead));
  }

  /**
   * Checks it as sending does, for an enqueue that is stored to be sent later, and returns it.
   *
   * @throws InvalidEnqueueException for a fault that a client can see
   */
  public Enqueue validate() {
    outgoing(System.currentTimeMillis());
    return this;
  }

  public String toJson() {
    return Json.text(sent());
  }

  @Override
  public String toString() {
    return toJson();
  }

  /** With a payload of null, which needs no mapper. */
  static Enqueue ofType(String type) {
    return new Enqueue(Json.object().put("type", type).putNull("payload"), null, null);
  }

  /** With the context that is current now, unless it has its own. */
  Enqueue orTracedBy(Tracer tracer) {
    String current = json.hasNonNull(Traceparent.NAME) ? null : tracer.currentContext();
    return current == null ? this : tracedBy(current);
  }

  Enqueue payload(JsonNode payload) {
    return new Enqueue(copy().set("payload", payload), null, null);
  }

  Enqueue payload(PayloadJson mapper, @Nullable Object payload, @Nullable CheckedSettings checked) {
    JsonNode written = checked(() -> mapper.write(payload));
    OffsetKeys keys = checked(() -> OffsetKeys.of(mapper, payload, written));
    return new Enqueue(copy().set("payload", written), checked, keys);
  }

  /** For a kind's sample, whose payload has nothing at the tenant's path. */
  Policy policy() {
    return check(tenantPath() == null ? json : copy().without(TenantField.FIELD));
  }

  @Nullable JsonPath tenantPath() {
    return checked(() -> Optional.ofNullable(TenantField.pathOf(json.get(TenantField.FIELD))))
        .orElse(null);
  }

  /** Says nothing of a batch, and so leaves that to the configuration. */
  Enqueue withConfiguredBatch() {
    return with(copy().without("batch"));
  }

  Outgoing outgoing(long now) {
    return checked(
        () ->
            settings == null || keys != null
                ? Outgoing.of(sent(), now)
                : settings.outgoing(json, now));
  }

  static ObjectNode putBackoff(ObjectNode json, Duration base, double exponent, Duration jitter) {
    json.putObject("backoff")
        .put("base_ms", base.toMillis())
        .put("exponent", Double.isFinite(exponent) ? exponent : -1)
        .put("jitter_ms", jitter.toMillis());
    return json;
  }

  static ObjectNode putRetention(ObjectNode json, Duration completed, Duration dead) {
    json.putObject("retention")
        .put("completed_ms", completed.toMillis())
        .put("dead_ms", dead.toMillis());
    return json;
  }

  static <T> T checked(Supplier<T> step) {
    try {
      return step.get();
    } catch (Refusal refusal) {
      throw new InvalidEnqueueException(refusal);
    }
  }

  /**
   * Skips the rules that only the time of sending decides: those against a future {@code run_at},
   * and against chunks that were written too long ago.
   */
  private static Policy check(JsonNode json) {
    JsonNode writtenAt = json.path(PayloadRef.FIELD).path("written_at");
    long at = writtenAt.canConvertToLong() ? writtenAt.longValue() : Times.LAST_MS;
    return checked(
        () ->
            JsonText.in(json.get("payload")) == null
                ? SenderCheck.parse(json, at).policy()
                : EnqueueText.of(json, at).policy());
  }

  private Enqueue tracedBy(String context) {
    return new Enqueue(copy().put(Traceparent.NAME, context), settings, keys);
  }

  private ObjectNode sent() {
    return keys == null ? json : keys.writtenInto(json);
  }

  private Enqueue with(ObjectNode changed) {
    return new Enqueue(changed, null, keys);
  }

  /** A shallow copy, which is safe because setters replace members and never change them. */
  private ObjectNode copy() {
    return Json.object().setAll(json);
  }
}
