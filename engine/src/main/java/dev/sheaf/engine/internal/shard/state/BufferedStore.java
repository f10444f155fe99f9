package dev.sheaf.engine.internal.shard.state;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.stage.Store;
import dev.sheaf.protocol.internal.wire.Frame;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Holds writes back until {@link #flush}. So a key written many times reaches the changelog once,
 * one that comes and goes within a transaction never does, and a step that fails leaves no trace.
 *
 * <p>It also counts the entries that come and go, for {@link Census}, and does not read the store
 * to do so. So in a {@linkplain Table#isCounted counted} table the caller must use {@link #insert}
 * for a new key, and {@link #put} or {@link #delete} only for a key that is there.
 */
public final class BufferedStore implements Store {
  /** {@code isNew} means that the store beneath does not have the key. A null value deletes. */
  private record Write(byte[] key, byte @Nullable [] value, boolean isNew) {}

  private final Store store;
  private final NavigableMap<byte[], Write> writes = new TreeMap<>(Arrays::compareUnsigned);
  private long bytes;
  private long entriesGained;

  public BufferedStore(Store store) {
    this.store = store;
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    Write write = writes.get(key);
    return write != null ? write.value : store.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    write(key, value, false);
  }

  /** Like {@link #put}, for a key that is known to be absent. */
  public void insert(byte[] key, byte[] value) {
    write(key, value, true);
    entriesGained += Table.isCounted(key) ? 1 : 0;
  }

  /** Puts or inserts, as {@code present} says. */
  void set(byte[] key, byte[] value, boolean present) {
    if (present) {
      put(key, value);
    } else {
      insert(key, value);
    }
  }

  @Override
  public void delete(byte[] key) {
    write(key, null, false);
    entriesGained -= Table.isCounted(key) ? 1 : 0;
  }

  @Override
  public void scan(
      byte[] low, byte[] high, boolean descending, BiPredicate<byte[], byte[]> visitor) {
    NavigableMap<byte[], Write> range = writes.subMap(low, true, high, true);
    Merge merge = new Merge(descending ? range.descendingMap() : range, visitor);
    store.scan(low, high, descending, merge::visitStored);
    merge.visitWritesBefore(null);
  }

  /** Visits every entry whose key has this start. */
  public void forEach(byte[] start, BiConsumer<byte[], byte[]> visitor) {
    scan(
        start,
        Table.after(start),
        false,
        (key, value) -> {
          visitor.accept(key, value);
          return true;
        });
  }

  /** Roughly the heap that the held writes take. */
  public long heapBytes() {
    return bytes;
  }

  public void flush() {
    for (Write write : writes.values()) {
      if (write.value == null) {
        store.delete(write.key);
      } else {
        store.put(write.key, write.value);
      }
    }
    writes.clear();
    bytes = 0;
  }

  /** Inserts less deletes in the counted tables, since the last call. */
  long takeEntriesGained() {
    long gained = entriesGained;
    entriesGained = 0;
    return gained;
  }

  private void write(byte[] key, byte @Nullable [] value, boolean absent) {
    Frame.checkSize("a stored entry", key.length + (value == null ? 0 : value.length));
    writes.compute(
        key,
        (unused, earlier) -> {
          boolean isNew = earlier != null ? earlier.isNew : absent;
          bytes +=
              (value == null && isNew ? 0 : weigh(key, value))
                  - (earlier == null ? 0 : weigh(key, earlier.value));
          return value == null && isNew ? null : new Write(key, value, isNew);
        });
  }

  private static long weigh(byte[] key, byte @Nullable [] value) {
    return 110L + key.length + (value == null ? 0 : value.length);
  }

  /** One scan, in which the held writes take their places among the stored entries. */
  private static final class Merge {
    private final Comparator<? super byte[]> order;
    private final Iterator<Write> rest;
    private final BiPredicate<byte[], byte[]> visitor;
    private @Nullable Write next;
    private boolean goOn = true;

    Merge(NavigableMap<byte[], Write> writes, BiPredicate<byte[], byte[]> visitor) {
      this.order = requireNonNull(writes.comparator());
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
      while (goOn && next != null && (key == null || order.compare(next.key, key) < 0)) {
        goOn = next.value == null || visitor.test(next.key, next.value);
        advance();
      }
    }

    private void advance() {
      next = rest.hasNext() ? rest.next() : null;
    }
  }
}
