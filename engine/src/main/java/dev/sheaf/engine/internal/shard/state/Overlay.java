package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.stage.Store;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Writes that are on the heap, and lie over a store. They are found by hash. A table's are also
 * kept in order, but only for as long as it is being scanned: most tables seldom are.
 */
public final class Overlay {
  /** What a write takes of the heap, beside its key and its value. */
  private static final long WRITE_BYTES = 150;

  /** A table's order outlasts this many changes with no scan, or as many as there are writes. */
  private static final int LEAST_CHANGES = 1_000;

  /** One key's latest value. It is its own key in the maps. */
  public static final class Write implements Comparable<Write> {
    public final byte[] key;

    /** Whether the store beneath is known not to have the key. */
    public boolean isNew;

    // For a journal: the first and the last page that name the key.
    public long firstPage;
    public long lastPage;

    private final int hash;
    private byte @Nullable [] value;

    private Write(byte[] key) {
      this.key = key;
      CRC32C crc = new CRC32C();
      crc.update(key);
      hash = (int) crc.getValue();
    }

    /** Null stands for a deletion. */
    public byte @Nullable [] value() {
      return value;
    }

    @Override
    public int compareTo(Write other) {
      return Arrays.compareUnsigned(key, other.key);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Write write && Arrays.equals(key, write.key);
    }

    @Override
    public int hashCode() {
      return hash;
    }
  }

  private static final class Order {
    final NavigableMap<byte[], Write> writes = new TreeMap<>(Arrays::compareUnsigned);
    int changes;
  }

  private final Store store;
  private final Map<Write, Write> writes = new LinkedHashMap<>();

  /** By a table's letter. */
  private final @Nullable Order[] orders = new Order[128];

  private long bytes;

  public Overlay(Store store) {
    this.store = store;
  }

  public @Nullable Write find(byte[] key) {
    return writes.isEmpty() ? null : writes.get(new Write(key));
  }

  public byte @Nullable [] get(byte[] key) {
    Write write = find(key);
    return write != null ? write.value : store.get(key);
  }

  /** For a key that it does not have. */
  public Write add(byte[] key, byte @Nullable [] value, boolean isNew) {
    Write write = new Write(key);
    write.isNew = isNew;
    writes.put(write, write);
    bytes += WRITE_BYTES + key.length;
    set(write, value);
    Order order = changing(key);
    if (order != null) {
      order.writes.put(key, write);
    }
    return write;
  }

  public void set(Write write, byte @Nullable [] value) {
    bytes += sizeOf(value) - sizeOf(write.value);
    write.value = value;
  }

  public void remove(Write write) {
    writes.remove(write);
    bytes -= WRITE_BYTES + write.key.length + sizeOf(write.value);
    Order order = changing(write.key);
    if (order != null) {
      order.writes.remove(write.key);
    }
  }

  /** In the order in which they were added. */
  public Collection<Write> all() {
    return writes.values();
  }

  public void clear() {
    if (!writes.isEmpty()) {
      writes.clear();
      Arrays.fill(orders, null);
      bytes = 0;
    }
  }

  /** Roughly. */
  public long heapBytes() {
    return bytes;
  }

  /** As {@link Store#scan}, with the writes in their places among the stored entries. */
  public void scan(
      byte[] low, byte[] high, boolean descending, BiPredicate<byte[], byte[]> visitor) {
    if (low[0] != high[0]) {
      throw new IllegalArgumentException("a scan must stay within one table");
    }
    NavigableMap<byte[], Write> range = orderOf(low[0]).subMap(low, true, high, true);
    Merge merge = new Merge(descending ? range.descendingMap() : range, descending, visitor);
    store.scan(low, high, descending, merge::visitStored);
    merge.visitWritesBefore(null);
  }

  private NavigableMap<byte[], Write> orderOf(byte letter) {
    Order order = orders[letter];
    if (order == null) {
      order = new Order();
      orders[letter] = order;
      for (Write write : writes.values()) {
        if (write.key[0] == letter) {
          order.writes.put(write.key, write);
        }
      }
    }
    order.changes = 0;
    return order.writes;
  }

  /** The order that the key's table has to keep, if any. */
  private @Nullable Order changing(byte[] key) {
    Order order = orders[key[0]];
    if (order != null && ++order.changes > Math.max(LEAST_CHANGES, writes.size())) {
      orders[key[0]] = null;
    }
    return orders[key[0]];
  }

  private static long sizeOf(byte @Nullable [] value) {
    return value == null ? 0 : value.length;
  }

  /** One scan. */
  private static final class Merge {
    private final int direction;
    private final Iterator<Write> rest;
    private final BiPredicate<byte[], byte[]> visitor;
    private @Nullable Write next;
    private boolean goOn = true;

    Merge(Map<byte[], Write> writes, boolean descending, BiPredicate<byte[], byte[]> visitor) {
      this.direction = descending ? -1 : 1;
      this.rest = writes.values().iterator();
      this.visitor = visitor;
      advance();
    }

    boolean visitStored(byte[] key, byte[] value) {
      visitWritesBefore(key);
      boolean overwritten = next != null && Arrays.equals(next.key, key);
      goOn = goOn && (overwritten || visitor.test(key, value));
      return goOn;
    }

    /** Null stands for the end of the range. */
    void visitWritesBefore(byte @Nullable [] key) {
      while (goOn
          && next != null
          && (key == null || direction * Arrays.compareUnsigned(next.key, key) < 0)) {
        goOn = next.value == null || visitor.test(next.key, next.value);
        advance();
      }
    }

    private void advance() {
      next = rest.hasNext() ? rest.next() : null;
    }
  }
}
