package dev.sheaf.engine.internal.shard;

import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.enqueue.Policy;
import java.util.List;

/**
 * Removes a large payload's chunks, in the transaction in which the last job that needs them goes.
 */
final class Chunks {
  private Chunks() {}

  /** While the chunk topic cannot be written to, they are left for the sweep of orphans. */
  static void freeUnlessHeld(ShardContext shard, Policy policy) {
    PayloadRef ref = policy.large();
    if (ref == null || shard.jobs.needsChunks(ref.id())) {
      return;
    }
    String topic = shard.layout.topics().chunks();
    if (shard.outlet.exists(topic, ref.partition())) {
      for (int chunk = 0; chunk < ref.offsets().size(); chunk++) {
        shard.outlet.send(topic, ref.partition(), PayloadRef.chunkKey(ref.id(), chunk), null);
      }
    }
  }

  /** A record that is set aside may be unreadable, and so may need any payload. */
  static List<String> inUse(ShardContext shard, List<String> ids) {
    return shard.aside.count() > 0 ? ids : ids.stream().filter(shard.jobs::needsChunks).toList();
  }
}
