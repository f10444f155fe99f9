package dev.sheaf.testkit.internal.memory;

import dev.sheaf.client.internal.chunk.PayloadAssembly;
import dev.sheaf.client.internal.send.ChunkStore;
import dev.sheaf.engine.internal.memory.MemoryCluster;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The chunk topic of a {@link MemoryCluster}: one partition, which is compacted at once. */
final class MemoryChunks implements ChunkStore, PayloadAssembly.Source {
  /** The caller holds its lock. */
  private final MemoryCluster cluster;

  private final Map<Long, PayloadAssembly.Stored> records = new HashMap<>();
  private final Map<ByteBuffer, Long> offsets = new HashMap<>();
  private long nextOffset;

  MemoryChunks(MemoryCluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public int nextPartition() {
    return 0;
  }

  @Override
  public CompletableFuture<Place> put(int partition, byte[] key, byte[] chunk) {
    compact();
    records.put(nextOffset, new PayloadAssembly.Stored(key, chunk));
    offsets.put(ByteBuffer.wrap(key), nextOffset);
    return CompletableFuture.completedFuture(new Place(nextOffset++, cluster.now()));
  }

  @Override
  public PayloadAssembly.@Nullable Stored at(long offset) {
    compact();
    return records.get(offset);
  }

  private void compact() {
    for (byte[] tombstone : cluster.drain(cluster.layout().topics().chunks())) {
      records.remove(offsets.remove(ByteBuffer.wrap(tombstone)));
    }
  }
}
