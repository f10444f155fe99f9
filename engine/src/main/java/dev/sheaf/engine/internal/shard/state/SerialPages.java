package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.wire.Out;
import java.util.BitSet;
import java.util.function.LongPredicate;

/**
 * Stored sets of serials, as bitmaps of 1,024 serials each. A write to the store costs far more
 * than anything else that happens to a job. Jobs that arrive together have neighbouring serials, so
 * they share a bitmap and a write. A set is named by the start of its keys.
 */
final class SerialPages {
  private static final int PAGE = 1_024;

  private SerialPages() {}

  /** The key of the page for this serial. It ends with the page's lowest serial. */
  static byte[] key(Out set, long serial) {
    return set.fixed(serial - serial % PAGE).toBytes();
  }

  static void set(BufferedStore store, Out set, long serial, boolean present) {
    byte[] key = key(set, serial);
    byte[] before = store.get(key);
    BitSet bits = before == null ? new BitSet() : bits(before);
    bits.set((int) (serial % PAGE), present);
    if (!bits.isEmpty()) {
      store.set(key, value(bits), before != null);
    } else if (before != null) {
      store.delete(key);
    }
  }

  /** Visits a page's serials in order. Returns false as soon as the visitor does. */
  static boolean visit(byte[] key, byte[] value, LongPredicate visitor) {
    long lowest = Table.numberFromEnd(key, 0);
    return bits(value).stream().allMatch(bit -> visitor.test(lowest + bit));
  }

  private static BitSet bits(byte[] value) {
    return BitSet.valueOf(Table.open(value).bytes());
  }

  private static byte[] value(BitSet bits) {
    return Table.value().bytes(bits.toByteArray()).toBytes();
  }
}
