package dev.sheaf.engine.internal.shard.state;

import java.util.HashMap;
import java.util.Map;

/**
 * The serial of each key's open batch. Those of cached batches are also on the heap. Mostly that is
 * all of them, and then a key that has none costs no read of the disk either.
 */
final class OpenBatches {
  /** It counts the stored ones after this many reads in vain, or four for each that it knows. */
  private static final int LEAST_MISSES = 1_000;

  private final BufferedStore store;
  private final Map<BatchKey, Long> known = new HashMap<>();
  private boolean knowsAll;
  private long misses;

  OpenBatches(BufferedStore store) {
    this.store = store;
  }

  /** Or {@link StoredJob#NONE}. The caller must cache the batch, and {@link #evict} it later. */
  long find(BatchKey key) {
    Long serial = known.get(key);
    if (serial != null || knowsAll) {
      return serial != null ? serial : StoredJob.NONE;
    }
    byte[] value = store.get(key.in(Table.OPEN_BATCH).toBytes());
    if (value != null) {
      long found = Table.open(value).number();
      known.put(key, found);
      return found;
    }
    if (++misses > Math.max(LEAST_MISSES, 4L * known.size())) {
      misses = 0;
      knowsAll = !storesMoreThan(known.size());
    }
    return StoredJob.NONE;
  }

  /** {@link StoredJob#NONE} says that the key's batch is no longer open. */
  void set(BatchKey key, long serial) {
    byte[] stored = key.in(Table.OPEN_BATCH).toBytes();
    if (serial == StoredJob.NONE) {
      store.delete(stored);
      known.remove(key);
    } else {
      store.insert(stored, Table.value().number(serial).toBytes());
      known.put(key, serial);
    }
  }

  void evict(BatchKey key) {
    known.remove(key);
    knowsAll = false;
  }

  private boolean storesMoreThan(int most) {
    byte[] start = Table.OPEN_BATCH.key().toBytes();
    int[] found = {0};
    store.scan(start, Table.after(start), false, (key, value) -> ++found[0] <= most);
    return found[0] > most;
  }
}
