package dev.sheaf.client.internal.send;

import java.util.concurrent.CompletableFuture;

/** Where the chunks of large payloads are written: to Kafka, or to memory for the test kit. */
public interface ChunkStore {
  /** Where a chunk lies, and when it was stored, in epoch milliseconds. */
  record Place(long offset, long timestamp) {}

  /** The partition for all chunks of the next payload. */
  int nextPartition();

  /** May block, as back-pressure. */
  CompletableFuture<Place> put(int partition, byte[] key, byte[] chunk);
}
