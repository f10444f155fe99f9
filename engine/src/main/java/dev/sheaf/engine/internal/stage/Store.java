package dev.sheaf.engine.internal.stage;

import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A shard's durable bytes, ordered by unsigned comparison of their keys. */
public interface Store {
  byte @Nullable [] get(byte[] key);

  void put(byte[] key, byte[] value);

  /** Like {@link #put}, for a key that is known to be absent. */
  default void insert(byte[] key, byte[] value) {
    put(key, value);
  }

  void delete(byte[] key);

  /** Whether it has itself found that it missed a deletion. False proves nothing. */
  default boolean isKnownStale() {
    return false;
  }

  /**
   * Visits the entries from {@code low} to {@code high}, both inclusive, for as long as the visitor
   * returns true. Both are of one table. The visitor must not write.
   */
  void scan(byte[] low, byte[] high, boolean descending, BiPredicate<byte[], byte[]> visitor);
}
