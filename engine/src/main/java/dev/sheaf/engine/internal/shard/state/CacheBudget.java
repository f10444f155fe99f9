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
   * Whether a shard that holds this much must evict a job. A batch that is larger than a share
   * would have to be read back for each fold. So a shard may keep its one remaining job until the
   * total is half as much again as the budget.
   */
  boolean isPassedBy(long ownBytes, boolean isLastJob) {
    return ownBytes > shareBytes && used.get() > totalBytes + (isLastJob ? totalBytes / 2 : 0);
  }
}
