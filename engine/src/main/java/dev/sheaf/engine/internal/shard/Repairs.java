package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.List;

/** What an operator can do to one job by hand. */
final class Repairs {
  private final ShardContext shard;
  private final Lifecycle lifecycle;

  Repairs(ShardContext shard, Lifecycle lifecycle) {
    this.shard = shard;
    this.lifecycle = lifecycle;
  }

  void delete(StoredJob job) {
    if (job.status == Status.IN_FLIGHT) {
      job.deleted = true;
      job.holdsUniqueKey = false;
      shard.jobs.save(job);
    } else {
      lifecycle.remove(job);
    }
  }

  /** Makes a dead or scheduled job ready now. Returns false, and does nothing, for any other. */
  boolean retry(StoredJob job, long now) {
    if (job.status == Status.SCHEDULED && job.isOpen()) {
      // Only its max_delay ends. It keeps the deadline of its contributions.
      job.readyAt = now;
      lifecycle.requeue(job);
      return true;
    }
    if (job.status == Status.DEAD) {
      job.attempts = 0;
      job.stalls = 0;
      job.purgeAt = 0;
      job.reasons = List.of();
      job.status = Status.SCHEDULED;
      lifecycle.joinLine(job, now);
    } else if (job.status != Status.SCHEDULED) {
      return false;
    }
    job.runAt = Math.min(job.runAt, now);
    lifecycle.runAgainAt(job, now, now);
    return true;
  }
}
