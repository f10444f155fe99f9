package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Store;
import java.util.function.BiPredicate;

/** A store of which a planted bug changes one or two methods. */
class ForwardingStore implements Store {
  private final Store store;

  ForwardingStore(Store store) {
    this.store = store;
  }

  @Override
  public byte[] get(byte[] key) {
    return store.get(key);
  }

  @Override
  public void put(byte[] key, byte[] value) {
    store.put(key, value);
  }

  @Override
  public void insert(byte[] key, byte[] value) {
    store.insert(key, value);
  }

  @Override
  public void delete(byte[] key) {
    store.delete(key);
  }

  @Override
  public boolean isKnownStale() {
    return store.isKnownStale();
  }

  @Override
  public void scan(
      byte[] low, byte[] high, boolean descending, BiPredicate<byte[], byte[]> visitor) {
    store.scan(low, high, descending, visitor);
  }
}
