package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Store;

/** Repeats each write in a plain store, which so holds what the other must be able to give back. */
final class MirroredStore extends ForwardingStore {
  private final Store mirror;

  MirroredStore(Store store, Store mirror) {
    super(store);
    this.mirror = mirror;
  }

  @Override
  public void put(byte[] key, byte[] value) {
    super.put(key, value);
    mirror.put(key, value);
  }

  @Override
  public void insert(byte[] key, byte[] value) {
    super.insert(key, value);
    mirror.insert(key, value);
  }

  @Override
  public void delete(byte[] key) {
    super.delete(key);
    mirror.delete(key);
  }
}
