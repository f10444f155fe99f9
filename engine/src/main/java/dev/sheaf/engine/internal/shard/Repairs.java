package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.List;

/** What an operator can do to one job by hand. */
final class Repairs {
  private Repairs() {}

  static void delete(ShardContext shard, StoredJob job, long now) {
    if (job.status == Status.IN_FLIGHT) {
      job.deleted = true;
      job.holdsUniqueKey = false;
      shard.jobs.save(job);
    } else {
      shard.lifecycle.remove(job, now);
    }
  }

  /** Makes a dead or scheduled job ready now. Returns false, and does nothing, for any other. */
  static boolean retry(ShardContext shard, StoredJob job, long now) {
    if (job.status == Status.SCHEDULED && (job.isOpen() || job.inIntervalLine)) {
      // Only its wait ends. It keeps the deadline of its contributions.
      shard.holds.lift(job, now);
      job.readyAt = now;
      shard.lifecycle.requeue(job, now);
      return true;
    }
    if (job.status == Status.DEAD) {
      job.attempts = 0;
      job.stalls = 0;
      job.purgeAt = 0;
      job.reasons = List.of();
      job.status = Status.SCHEDULED;
      shard.lifecycle.joinOrderKey(job, now);
    } else if (job.status != Status.SCHEDULED) {
      return false;
    }
    job.runAt = Math.min(job.runAt, now);
    shard.lifecycle.runAgainAt(job, now, now);
    return true;
  }
}
