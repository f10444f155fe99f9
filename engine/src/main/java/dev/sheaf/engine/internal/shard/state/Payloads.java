package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.fold.ItemOrder;
import dev.sheaf.engine.internal.fold.ItemSet;
import dev.sheaf.engine.internal.fold.ParsedPayload;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Jobs' payloads. Each is a log of bytes: segments, and a short tail inside the job. For a list
 * batch the log is the JSON before the list, the JSON after it, and then the items, so a
 * contribution costs the same however long the batch is.
 *
 * <p>A large open batch of the custom form stays parsed while it is cached. It is written once a
 * commit, and then only the segments that differ.
 */
public final class Payloads {
  private static final int TAIL_BYTES = 2_048;
  private static final int PARSED_SEGMENT_BYTES = 16_384;

  private final BufferedStore store;

  public Payloads(BufferedStore store) {
    this.store = store;
  }

  /** Replaces the payload. For a list it also sets the count of items. */
  public void set(StoredJob job, Payload payload) {
    clear(job);
    job.payloadBytes = payload.size();
    job.tail = new Out(payload.size() + 32);
    if (payload instanceof Payload.Listed listed) {
      job.tail.bytes(listed.prefix()).bytes(listed.suffix());
      listed.items().forEach(job.tail::bytes);
      job.items = listed.items().size();
    } else {
      job.tail.raw(payload.json());
    }
    spill(job);
  }

  /** Adds items to a list batch; with {@code dedup}, only those that it lacks. */
  public void append(StoredJob job, List<byte[]> items) {
    for (byte[] item : listForm(job).dedup() ? distinct(job).addAll(items) : items) {
      job.tail.bytes(item);
      job.payloadBytes += item.length + (job.items > 0 ? 1 : 0);
      job.items++;
    }
    spill(job);
  }

  /** How many bytes the next fold into this open batch must first read back and parse. */
  public int unreadBytes(StoredJob job) {
    BatchRule.ListForm list = job.policy.listForm();
    boolean unread = list == null ? job.parsed == null : list.dedup() && job.distinct == null;
    return unread ? job.payloadBytes : 0;
  }

  /** How many bytes the next fold into this open batch adds to the work of the commit. */
  public int rewrittenBytes(StoredJob job) {
    boolean dueAlready = job.parsed != null && job.parsed.isChanged();
    return job.policy.listForm() != null || dueAlready ? 0 : job.payloadBytes;
  }

  /** A custom batch's payload. After a change, pass it to {@link #setParsed}. */
  public ParsedPayload parsed(StoredJob job) {
    return job.parsed != null ? job.parsed : new ParsedPayload(log(job));
  }

  public void setParsed(StoredJob job, ParsedPayload payload) {
    if (payload.size() <= TAIL_BYTES) {
      set(job, new Payload.Whole(payload.write()));
    } else {
      job.parsed = payload;
      job.payloadBytes = payload.size();
    }
  }

  /** Frees what only an open batch needs. */
  public void seal(StoredJob job) {
    writeBack(job);
    job.parsed = null;
    job.distinct = null;
  }

  /** The payload as it is delivered. */
  public byte[] json(StoredJob job) {
    return job.policy.listForm() == null ? log(job) : listed(job).json();
  }

  /** A list batch, with its items in their delivered order. */
  public Payload.Listed listed(StoredJob job) {
    Payload.Listed stored = asStored(job);
    return stored.with(ItemOrder.delivered(stored.items(), listForm(job)));
  }

  public void clear(StoredJob job) {
    for (int i = 0; i < job.segments; i++) {
      store.delete(segmentKey(job, i));
    }
    job.segments = 0;
    job.distinct = null;
    job.parsed = null;
    job.evenSegments = false;
  }

  /** Brings the log up to date with the parsed payload, if there is one. */
  void writeBack(StoredJob job) {
    ParsedPayload parsed = job.parsed;
    if (parsed == null || !parsed.isChanged()) {
      return;
    }
    byte[] before = job.evenSegments ? parsed.lastText() : new byte[0];
    byte[] after = parsed.write();
    int segments = 0;
    for (; segments * PARSED_SEGMENT_BYTES < after.length; segments++) {
      byte[] part = evenSegment(after, segments);
      if (!Arrays.equals(part, evenSegment(before, segments))) {
        store.set(
            segmentKey(job, segments),
            Table.value().bytes(part).toBytes(),
            segments < job.segments);
      }
    }
    for (int surplus = segments; surplus < job.segments; surplus++) {
      store.delete(segmentKey(job, surplus));
    }
    job.segments = segments;
    job.evenSegments = true;
    job.tail = new Out(0);
    job.payloadBytes = after.length;
  }

  private static byte[] evenSegment(byte[] text, int number) {
    int from = Math.min(text.length, number * PARSED_SEGMENT_BYTES);
    return Arrays.copyOfRange(text, from, Math.min(text.length, from + PARSED_SEGMENT_BYTES));
  }

  private ItemSet distinct(StoredJob job) {
    ItemSet distinct = job.distinct;
    if (distinct == null) {
      distinct = new ItemSet();
      distinct.addAll(asStored(job).items());
      job.distinct = distinct;
    }
    return distinct;
  }

  private Payload.Listed asStored(StoredJob job) {
    In in = new In(log(job));
    byte[] prefix = in.bytes();
    byte[] suffix = in.bytes();
    List<byte[]> items = new ArrayList<>(job.items);
    while (in.hasMore()) {
      items.add(in.bytes());
    }
    return new Payload.Listed(prefix, items, suffix);
  }

  private byte[] log(StoredJob job) {
    writeBack(job);
    if (job.segments == 0) {
      return job.tail.toBytes();
    }
    Out log = new Out(job.payloadBytes + 64);
    for (int i = 0; i < job.segments; i++) {
      log.raw(
          Table.open(requireNonNull(store.get(segmentKey(job, i)), "a segment is missing"))
              .bytes());
    }
    return log.raw(job.tail.toBytes()).toBytes();
  }

  private void spill(StoredJob job) {
    if (job.tail.size() > TAIL_BYTES) {
      store.insert(
          segmentKey(job, job.segments++), Table.value().bytes(job.tail.toBytes()).toBytes());
      job.tail = new Out(0);
    }
  }

  private static BatchRule.ListForm listForm(StoredJob job) {
    return requireNonNull(job.policy.listForm());
  }

  private static byte[] segmentKey(StoredJob job, int number) {
    return Table.SEGMENT.key().fixed(job.serial).fixed(number).toBytes();
  }
}
