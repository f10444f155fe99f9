package dev.sheaf.engine.internal.shard.state;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that all the shards of a process may fill with recently used jobs. A shard may always
 * have its equal share, and more for as long as the others leave room. Thread-safe.
 */
public final class CacheBudget {
  private final long totalBytes;
  private final long shareBytes;
  private final AtomicLong used = new AtomicLong();

  public CacheBudget(long totalBytes, int shards) {
    this.totalBytes = totalBytes;
    this.shareBytes = totalBytes / shards;
  }

  public long shareBytes() {
    return shareBytes;
  }

  void change(long bytes) {
    if (bytes != 0) {
      used.addAndGet(bytes);
    }
  }

  /**
   * Whether a shard that holds this much must give some back. One batch may be larger than a share,
   * and would be read back for each fold, so the shards' last jobs may take half as much again.
   */
  boolean isPassedBy(long ownBytes, boolean isLastJob) {
    return ownBytes > shareBytes && used.get() > totalBytes + (isLastJob ? totalBytes / 2 : 0);
  }
}
