package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.stage.Store;
import dev.sheaf.protocol.internal.wire.Frame;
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
  private final Store store;
  private final Overlay writes;
  private long entriesGained;

  public BufferedStore(Store store) {
    this.store = store;
    this.writes = new Overlay(store);
  }

  @Override
  public byte @Nullable [] get(byte[] key) {
    return writes.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    write(key, value, false);
  }

  @Override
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
    writes.scan(low, high, descending, visitor);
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
    return writes.heapBytes();
  }

  public void flush() {
    for (Overlay.Write write : writes.all()) {
      byte[] value = write.value();
      if (value == null) {
        store.delete(write.key);
      } else if (write.isNew) {
        store.insert(write.key, value);
      } else {
        store.put(write.key, value);
      }
    }
    writes.clear();
  }

  /** Inserts less deletes in the counted tables, since the last call. */
  long takeEntriesGained() {
    long gained = entriesGained;
    entriesGained = 0;
    return gained;
  }

  private void write(byte[] key, byte @Nullable [] value, boolean absent) {
    Frame.checkSize("a stored entry", key.length + (value == null ? 0 : value.length));
    Overlay.Write earlier = writes.find(key);
    if (earlier == null) {
      writes.add(key, value, absent);
    } else if (value == null && earlier.isNew) {
      writes.remove(earlier);
    } else {
      writes.set(earlier, value);
    }
  }
}
