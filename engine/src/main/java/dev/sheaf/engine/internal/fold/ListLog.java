package dev.sheaf.engine.internal.fold;

import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.util.ArrayList;
import java.util.List;

/**
 * The log of a list batch: the JSON before the list, the JSON after it, and then the items as they
 * arrived. So a contribution costs the same however long the batch is.
 */
final class ListLog {
  private ListLog() {}

  static void write(PayloadLog log, Payload.Listed list) {
    Out bytes = new Out(list.size() + 32).bytes(list.prefix()).bytes(list.suffix());
    list.items().forEach(bytes::bytes);
    log.replace(bytes);
    log.setSize(list.items().size(), list.size());
  }

  /** The caller sets the size. */
  static void append(PayloadLog log, List<byte[]> items) {
    log.append(out -> items.forEach(out::bytes));
  }

  /** The JSON of what {@link #read} gives, with no copy of each item. */
  static byte[] json(PayloadLog log) {
    In in = new In(log.read());
    Out json = new Out(log.payloadBytes()).raw(in.part());
    In suffix = in.part();
    while (in.hasMore()) {
      json.raw(in.part());
      if (in.hasMore()) {
        json.number(',');
      }
    }
    return json.raw(suffix).end();
  }

  static Payload.Listed read(PayloadLog log) {
    In in = new In(log.read());
    byte[] prefix = in.bytes();
    byte[] suffix = in.bytes();
    List<byte[]> items = new ArrayList<>(log.items());
    while (in.hasMore()) {
      items.add(in.bytes());
    }
    return new Payload.Listed(prefix, items, suffix);
  }
}
