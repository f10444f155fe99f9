package dev.sheaf.engine.internal.route;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.Origin;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobJson;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Writes refused enqueues to the rejected topic, and tells a caller who waits. */
public final class Rejections {
  private final Layout layout;
  private final Outlet outlet;
  private final Events events;

  public Rejections(Layout layout, Outlet outlet, Events events) {
    this.layout = layout;
    this.outlet = outlet;
    this.events = events;
  }

  public void reject(
      Routed.Source source,
      @Nullable Origin origin,
      byte[] text,
      Refusal refusal,
      @Nullable Caller caller) {
    byte[] record =
        origin != null
            ? record(origin, text, refusal)
            : record(
                Json.object().put("partition", source.partition()).put("offset", source.offset()),
                text,
                refusal);
    outlet.send(layout.topics().rejected(), Outlet.BY_KEY, null, record);
    layout.reply(outlet, caller, Answer.Refused.of(refusal));
    events.refused();
  }

  /**
   * For a refusal that only a shard can make. The text is gone by then, so an equal one is made.
   */
  public void reject(Routed routed, Refusal refusal) {
    reject(
        routed.source(),
        routed.origin(),
        Json.bytes(restate(routed.enqueue())),
        refusal,
        routed.caller());
  }

  /** What the rejected topic gets for a source's record, or for an enqueue made from it. */
  public static byte[] record(Origin origin, byte[] text, Refusal refusal) {
    ObjectNode place =
        Json.object()
            .put("source", origin.source())
            .put("topic", origin.topic())
            .put("partition", origin.partition())
            .put("offset", origin.offset());
    return record(place, text, refusal);
  }

  private static byte[] record(ObjectNode place, byte[] text, Refusal refusal) {
    boolean utf8 = Utf8.isValid(text, 0, text.length);
    int kept = Math.min(text.length, Frame.MAX_RECORD_BYTES);
    while (true) {
      while (utf8 && kept < text.length && (text[kept] & 0xC0) == 0x80) {
        kept--;
      }
      ObjectNode json =
          Json.object()
              .put("error", refusal.getMessage())
              .put("field", refusal.field().isEmpty() ? null : refusal.field())
              .setAll(place);
      if (utf8) {
        json.put("enqueue", new String(text, 0, kept, StandardCharsets.UTF_8));
      } else {
        json.put("enqueue_base64", Base64.getEncoder().encodeToString(Arrays.copyOf(text, kept)));
      }
      byte[] record = Json.bytes(kept < text.length ? json.put("truncated", true) : json);
      if (record.length <= Frame.MAX_RECORD_BYTES) {
        return record;
      }
      kept = (int) (kept * 0.98 * Frame.MAX_RECORD_BYTES / record.length);
    }
  }

  private static ObjectNode restate(ValidEnqueue enqueue) {
    Policy policy = enqueue.policy();
    ObjectNode json =
        Json.object()
            .put("type", policy.type())
            .put("queue", policy.queue())
            .put("run_at", Instant.ofEpochMilli(enqueue.runAt()).toString())
            .put("max_latency", Durations.format(policy.maxLatencyMs()));
    JobJson.putOptions(json, policy);
    BatchRule rule = policy.batch();
    if (rule != null) {
      BatchRule.ListForm list = policy.listForm();
      ObjectNode batch = json.putObject("batch").put("key", rule.key());
      if (list != null && list.dedupBy() != null) {
        batch.put("limit", list.limit()).put("path", list.path());
      } else {
        batch.put("when", rule.form().when()).put("fold", rule.form().fold());
      }
      JobJson.putBatchOptions(batch, rule);
      batch.put("max_bytes", rule.maxBytes()).put("bisect", list != null && list.bisect());
      if (rule.maxDelayMs() != BatchRule.NO_DELAY_GIVEN) {
        batch.put("max_delay", Durations.format(rule.maxDelayMs()));
      }
    }
    if (enqueue.idempotency() != null) {
      enqueue.idempotency().putInto(json);
    }
    if (enqueue.traceparent() != null) {
      json.put(Traceparent.NAME, enqueue.traceparent().toString());
    }
    return policy.large() != null
        ? json.set(PayloadRef.FIELD, policy.large().toJson())
        : json.set("payload", Json.read(enqueue.payload().json()));
  }
}
