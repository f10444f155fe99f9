package dev.sheaf.engine.internal.memory;

import dev.sheaf.engine.internal.stage.Store;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A shard's store on the heap. */
public final class MemoryStore implements Store {
  private final NavigableMap<byte[], byte[]> entries = new TreeMap<>(Arrays::compareUnsigned);

  @Override
  public byte @Nullable [] get(byte[] key) {
    return entries.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    entries.put(key, value);
  }

  @Override
  public void delete(byte[] key) {
    entries.remove(key);
  }

  @Override
  public void scan(
      byte[] low, byte[] high, boolean descending, BiPredicate<byte[], byte[]> visitor) {
    NavigableMap<byte[], byte[]> range = entries.subMap(low, true, high, true);
    for (Map.Entry<byte[], byte[]> entry :
        (descending ? range.descendingMap() : range).entrySet()) {
      if (!visitor.test(entry.getKey(), entry.getValue())) {
        return;
      }
    }
  }

  /** A live view, in key order. */
  public NavigableMap<byte[], byte[]> entries() {
    return entries;
  }
}
