package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.wire.Failure;

/** Replaces a batch that failed or stalled as a whole with its two halves. No attempt is spent. */
final class Bisection {
  private final ShardContext shard;
  private final Lifecycle lifecycle;

  Bisection(ShardContext shard, Lifecycle lifecycle) {
    this.shard = shard;
    this.lifecycle = lifecycle;
  }

  static boolean applies(StoredJob job) {
    BatchRule.ListForm list = job.policy.listForm();
    return list != null && list.bisect() && job.items > 1;
  }

  void split(StoredJob job, Failure failure, long now) {
    Payload.Listed all = shard.payloads.listed(job);
    long readyAt = now + job.policy.effectiveBackoff().baseMs();
    StoredJob ahead = job;
    for (Payload.Listed items : all.split((job.items + 1) / 2, Integer.MAX_VALUE)) {
      StoredJob half = lifecycle.child(job, items, now);
      half.suspect = job.suspect;
      lifecycle.recordError(half, failure, now);
      shard.lines.join(half, ahead);
      lifecycle.runAgainAt(half, readyAt, now);
      ahead = half;
    }
    // The halves go on under ids of their own. An answer shows the job as they now stand.
    job.status = ahead.status;
    job.readyAt = ahead.readyAt;
    job.failedAt = now;
    lifecycle.remove(job);
  }
}
