package dev.sheaf.engine.internal.shard.state;

/** The topics no longer have as many partitions as the stored jobs have shards. */
public final class ShardCountException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ShardCountException(int stored, int partitions) {
    super(
        "the stored jobs are spread over "
            + stored
            + " shards, but the topics now have "
            + partitions
            + " partitions; the shard count cannot change, so use a new namespace for another count");
  }
}
