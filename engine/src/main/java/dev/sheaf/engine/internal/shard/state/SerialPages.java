package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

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
    return set.fixed(lowest(serial)).end();
  }

  static long lowest(long serial) {
    return serial - serial % PAGE;
  }

  static long highest(long serial) {
    return lowest(serial) + PAGE - 1;
  }

  static void set(BufferedStore store, Out set, long serial, boolean present) {
    byte[] key = key(set, serial);
    change(store, key, store.get(key), serial, present);
  }

  /** Adds a serial whose page is known to be empty, which spares a read of the disk. */
  static void begin(BufferedStore store, Out set, long serial) {
    change(store, key(set, serial), null, serial, true);
  }

  private static void change(
      BufferedStore store, byte[] key, byte @Nullable [] before, long serial, boolean present) {
    ByteBuffer old = before == null ? ByteBuffer.allocate(0) : Table.open(before).part().rest();
    int place = (int) (serial % PAGE);
    byte[] bits = new byte[Math.max(old.remaining(), place / Byte.SIZE + 1)];
    old.get(bits, 0, old.remaining());
    int bit = 1 << (place % Byte.SIZE);
    int others = bits[place / Byte.SIZE] & ~bit;
    bits[place / Byte.SIZE] = (byte) (present ? others | bit : others);
    int size = bits.length;
    while (size > 0 && bits[size - 1] == 0) {
      size--;
    }
    if (size > 0) {
      store.set(key, Table.valueOf(new In(bits, 0, size)), before != null);
    } else if (before != null) {
      store.delete(key);
    }
  }

  /** Visits a page's serials in order. Returns false as soon as the visitor does. */
  static boolean visit(byte[] key, byte[] value, LongPredicate visitor) {
    long lowest = Table.numberFromEnd(key, 0);
    BitSet bits = BitSet.valueOf(Table.open(value).bytes());
    return bits.stream().allMatch(bit -> visitor.test(lowest + bit));
  }
}
