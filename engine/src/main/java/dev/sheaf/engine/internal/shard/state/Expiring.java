package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.enqueue.DerivedKey;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What a shard must remember for a while with no job to hold it. There may be many millions of
 * entries, so none is kept on the heap, and those that end together share one entry of the index by
 * which they are purged.
 */
public final class Expiring {
  /** Half a SHA-256, which no two names will share. */
  private static final int DIGEST_BYTES = 16;

  /** Entries are purged at multiples of this. */
  private static final long STEP_MS = 10_000;

  private static final int BLOCK_BYTES = 500 * DIGEST_BYTES;
  private static final long UNKNOWN = -1;

  /** It may be past its end, since purging lags. */
  public record Entry(long until, In value) {}

  private record Block(byte[] key, byte[] digests) {}

  private final BufferedStore store;
  private final ShardCounters counters;
  private final MessageDigest sha256 = DerivedKey.sha256();

  /** By time of purging, the digests that are not yet in the index. */
  private final Map<Long, Out> unindexed = new HashMap<>();

  /** The index has nothing before this. A scan from its start would cross all that was purged. */
  private byte[] cursor = Table.EXPIRY.key().toBytes();

  private long nextPurgeAt = UNKNOWN;

  public Expiring(BufferedStore store, ShardCounters counters) {
    this.store = store;
    this.counters = counters;
  }

  /** The key for a name of any length. */
  public byte[] key(Out name) {
    return keyOf(sha256.digest(name.toBytes()), 0);
  }

  public @Nullable Entry find(byte[] key) {
    byte[] value = store.get(key);
    if (value == null) {
      return null;
    }
    In in = Table.open(value);
    return new Entry(in.number(), in);
  }

  public void put(byte[] key, long until, Consumer<Out> writer) {
    Out value = Table.value().number(until);
    writer.accept(value);
    store.put(key, value.toBytes());
    long purgeAt = (until / STEP_MS + 1) * STEP_MS;
    Out digests = unindexed.computeIfAbsent(purgeAt, unused -> new Out());
    if (digests.raw(Arrays.copyOfRange(key, 1, key.length)).size() >= BLOCK_BYTES) {
      index(purgeAt, digests);
      unindexed.remove(purgeAt);
    }
  }

  /** Removes a few hundred entries that ended by this time. Returns false if there were none. */
  public boolean purge(long upTo) {
    Block block = nextPurgeAt > upTo ? null : firstBlock();
    if (block == null || nextPurgeAt > upTo) {
      return false;
    }
    for (int at = 0; at < block.digests.length; at += DIGEST_BYTES) {
      byte[] key = keyOf(block.digests, at);
      Entry entry = find(key);
      // One that was put again since then is also in a later block.
      if (entry != null && entry.until <= nextPurgeAt) {
        store.delete(key);
      }
    }
    store.delete(block.key);
    return true;
  }

  public void flush() {
    unindexed.forEach(this::index);
    unindexed.clear();
  }

  private @Nullable Block firstBlock() {
    List<Block> first = new ArrayList<>(1);
    store.scan(
        cursor,
        Table.after(Table.EXPIRY.key().toBytes()),
        false,
        (key, value) -> !first.add(new Block(key, Table.open(value).bytes())));
    if (first.isEmpty()) {
      nextPurgeAt = Long.MAX_VALUE;
      return null;
    }
    cursor = first.get(0).key;
    nextPurgeAt = Table.numberFromEnd(cursor, 1);
    return first.get(0);
  }

  private void index(long purgeAt, Out digests) {
    byte[] key = Table.EXPIRY.key().fixed(purgeAt).fixed(counters.nextToken()).toBytes();
    store.insert(key, Table.value().bytes(digests.toBytes()).toBytes());
    cursor = Arrays.compareUnsigned(key, cursor) < 0 ? key : cursor;
    nextPurgeAt = Math.min(nextPurgeAt, purgeAt);
  }

  private static byte[] keyOf(byte[] digests, int at) {
    return Table.EXPIRING.key().raw(Arrays.copyOfRange(digests, at, at + DIGEST_BYTES)).toBytes();
  }
}
