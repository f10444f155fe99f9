package dev.sheaf.client.internal.send;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.client.internal.text.JsonText;
import dev.sheaf.client.internal.text.SenderCheck;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.Utf8;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes the parts of an enqueue that may not fit a record. A list is cut between its items, and
 * whatever is still too large travels in chunks.
 *
 * <p>The service remembers each part under an idempotency key of its own. So a resend must be cut
 * at the same items, in this release and in all that follow.
 */
final class PartCutter {
  /**
   * With an idempotency key, the fields beside the payload count as at least this many bytes. Then
   * a resend that differs there, as in its {@code run_at}, is still cut alike.
   */
  private static final int SETTINGS_BYTES = 8_192;

  private static final byte[] COMMA = {','};

  /** Some neighbouring items, by where they lie in the payload. */
  private record Run(int from, int to, int items) {}

  private final EnqueueText enqueue;
  private final JsonText payload;
  private final long now;
  private final @Nullable String key;

  private PartCutter(EnqueueText enqueue, long now) {
    this.enqueue = enqueue;
    this.payload = enqueue.payload();
    this.now = now;
    this.key = enqueue.key();
  }

  /** Whether an enqueue of this many bytes goes as it is. If not, {@link #cut} decides. */
  static boolean isSurelyOne(JsonNode json, long bytes) {
    return bytes <= Limits.ENQUEUE_BYTES - (json.hasNonNull(Idempotency.KEY) ? SETTINGS_BYTES : 0);
  }

  /** Throws {@link Refusal}. */
  static Outgoing cut(EnqueueText enqueue, long now) {
    if (enqueue.list() == null) {
      PayloadRef.checkSize(enqueue.payload().size());
    }
    PartCutter cutter = new PartCutter(enqueue, now);
    Policy policy = enqueue.policy();
    String key = cutter.key;
    return new Outgoing(
        cutter.parts(),
        policy.orderKey(),
        () -> key,
        policy.batch() != null && policy.listForm() == null);
  }

  private List<Outgoing.Part> parts() {
    JsonText list = enqueue.list();
    BatchRule.ListForm form = enqueue.policy().listForm();
    if (list == null || form == null) {
      return List.of(part(0, List.of(payload.bytes()), 1));
    }
    List<Outgoing.Part> parts = new ArrayList<>();
    for (Run run : runs(list, form.limit() * Limits.BATCHES_FROM_CONTRIBUTION)) {
      ByteBuffer items = payload.bytes().slice(run.from, run.to - run.from);
      parts.add(part(parts.size(), around(list, List.of(items)), run.items));
    }
    return parts.isEmpty() ? List.of(uncut(list, form)) : parts;
  }

  /** The fewest runs that each fit a record, or hold one item. None if it is not worth cutting. */
  private List<Run> runs(JsonText list, int maxItems) {
    int outside = payload.size() - list.size() + 2;
    int settings = head(0).length + 1;
    if (enqueue.idempotency() != null) {
      // No part's key is longer than that of the last that there could be.
      settings = Math.max(SETTINGS_BYTES, Math.max(tracedSize(0), tracedSize(Integer.MAX_VALUE)));
    }
    int room = Limits.ENQUEUE_BYTES - settings - outside;
    long mostRepeated = (long) payload.size() + Limits.BYTES_FROM_CONTRIBUTION;
    List<Run> runs = new ArrayList<>();
    for (JsonText.Child item : list.children()) {
      int from = payload.offsetOf(item.value());
      int to = from + item.value().size();
      Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
      if (last != null && last.items < maxItems && to - last.from <= room) {
        runs.set(runs.size() - 1, new Run(last.from, to, last.items + 1));
      } else if (room > 0 && (long) runs.size() * outside <= mostRepeated) {
        runs.add(new Run(from, to, 1));
      } else {
        return List.of();
      }
    }
    return runs;
  }

  /**
   * For a payload that is mostly outside its list. The service will not see the items, so they are
   * put in order and collapsed here.
   */
  private Outgoing.Part uncut(JsonText list, BatchRule.ListForm form) {
    PayloadRef.checkSize(payload.size());
    List<JsonText> items = new ArrayList<>();
    for (JsonText.Child item : list.children()) {
      if (item.index() == Limits.BATCH_LIMIT) {
        throw new Refusal(
            Refusal.Kind.TOO_LARGE,
            "payload",
            "the payload is too large outside its list to be cut there, and so may have at most "
                + Limits.BATCH_LIMIT
                + " items");
      }
      items.add(item.value());
    }
    List<JsonText> kept = ItemOrder.of(items, form);
    List<ByteBuffer> pieces = new ArrayList<>();
    for (JsonText item : kept) {
      if (!pieces.isEmpty()) {
        pieces.add(ByteBuffer.wrap(COMMA));
      }
      pieces.add(item.bytes());
    }
    return part(0, around(list, pieces), kept.size());
  }

  /** The payload with this text between the brackets of its list. */
  private List<ByteBuffer> around(JsonText list, List<ByteBuffer> items) {
    int opening = payload.offsetOf(list);
    List<ByteBuffer> pieces = new ArrayList<>();
    pieces.add(payload.bytes().limit(opening + 1));
    pieces.addAll(items);
    pieces.add(payload.bytes().position(opening + list.size() - 1));
    return pieces;
  }

  private Outgoing.Part part(int number, List<ByteBuffer> pieces, int items) {
    byte[] head = head(number);
    int size = head.length + pieces.stream().mapToInt(ByteBuffer::remaining).sum() + 1;
    if (size > Limits.ENQUEUE_BYTES) {
      ChunkedPart part = new ChunkedPart(withStatedKey(settings(number)), pieces, items);
      part.check(now);
      return part;
    }
    ByteBuffer text = ByteBuffer.allocate(size).put(head);
    pieces.forEach(text::put);
    SenderCheck.check(text.put((byte) '}').array(), now);
    return new Outgoing.Inline(text.array());
  }

  /** A part's text up to its payload, which is its last field. */
  private byte[] head(int number) {
    byte[] text = Json.bytes(settings(number).put("payload", 0));
    return Arrays.copyOf(text, text.length - "0}".length());
  }

  /** A resend may come with another trace context or with none, so room is always left for one. */
  private int tracedSize(int number) {
    ObjectNode settings = settings(number).put(Traceparent.NAME, "0".repeat(Traceparent.LENGTH));
    return Json.bytes(settings.put("payload", 0)).length - "0".length();
  }

  private ObjectNode settings(int number) {
    ObjectNode settings = enqueue.settings().deepCopy();
    if (settings.hasNonNull(Traceparent.NAME)) {
      // That of a later version of the standard may have any length.
      settings.put(
          Traceparent.NAME,
          Traceparent.parse(Traceparent.NAME, settings.get(Traceparent.NAME).asText()).toString());
    }
    Idempotency idempotency = enqueue.idempotency();
    return idempotency == null
        ? settings
        : settings.put(Idempotency.KEY, Idempotency.partKey(idempotency.key(), number));
  }

  private ObjectNode withStatedKey(ObjectNode settings) {
    if (key == null) {
      return settings;
    }
    if (Utf8.length(key) > Limits.NAME_BYTES) {
      throw Refusal.of(
          "type",
          "is too long to start the derived key of a large payload; give the key as a string");
    }
    return EnqueueText.withKey(settings, key);
  }
}
