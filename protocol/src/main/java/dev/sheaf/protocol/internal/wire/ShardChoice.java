package dev.sheaf.protocol.internal.wire;

/** Spreads hashes over the shards. This is part of the stored format. */
public final class ShardChoice {
  private ShardChoice() {}

  public static int of(long hash, int shards) {
    return (int) ((((hash * 0x9E3779B97F4A7C15L) >>> 32) * shards) >>> 32);
  }
}
