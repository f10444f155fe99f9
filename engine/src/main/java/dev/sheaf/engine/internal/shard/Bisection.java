package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.wire.Failure;

/**
 * Replaces a batch that failed or stalled as a whole with its two halves, so that a bad item ends
 * up alone. The split does not count against the retry limit.
 */
final class Bisection {
  private Bisection() {}

  static boolean applies(StoredJob job) {
    BatchRule.ListForm list = job.policy.listForm();
    return list != null && list.bisect() && job.items > 1;
  }

  static void split(ShardContext shard, StoredJob job, Failure failure, long now) {
    Payload.Listed all = shard.payloads.listed(job);
    long readyAt = now + job.policy.effectiveBackoff().baseMs();
    StoredJob ahead = job;
    for (Payload.Listed items : all.split((job.items + 1) / 2, Integer.MAX_VALUE)) {
      StoredJob half = shard.lifecycle.child(job, items, now);
      half.suspect = job.suspect;
      shard.lifecycle.recordError(half, failure, now);
      shard.orderKeys.join(half, ahead);
      shard.lifecycle.runAgainAt(half, readyAt, now);
      ahead = half;
    }
    // The halves have ids of their own. The reply to this result still shows the old job, so it
    // takes their status.
    job.status = ahead.status;
    job.readyAt = ahead.readyAt;
    job.failedAt = now;
    shard.lifecycle.remove(job, now);
  }
}
