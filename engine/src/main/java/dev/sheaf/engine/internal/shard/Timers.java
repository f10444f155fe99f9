package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.shard.state.TimeIndex;
import dev.sheaf.protocol.internal.wire.Status;

/**
 * Wakes the scheduled jobs and purges the finished ones whose time has come, oldest first. While it
 * works through more than a slice of them, those that have only just come due go ahead, so that a
 * million jobs with one time hold up no job that comes due after them.
 */
final class Timers {
  private static final int NEWLY_DUE_AT_ONCE = 200;

  private final ShardContext shard;

  /** When the last slice ran, if it left some over; or 0. */
  private long leftOverAt;

  Timers(ShardContext shard) {
    this.shard = shard;
  }

  /** Does one slice. Returns whether it changed anything. */
  boolean run(long now) {
    boolean any = shard.jobs.due(now) != StoredJob.NONE;
    Slice slice = Slice.ofTick();
    if (leftOverAt != 0) {
      for (TimeIndex.Entry entry : shard.jobs.dueSince(leftOverAt, now, NEWLY_DUE_AT_ONCE)) {
        if (slice.hasRoom()) {
          shard.workOn(entry.serial(), slice, job -> fire(job, now));
        }
      }
    }
    long serial = shard.jobs.due(now);
    for (; serial != StoredJob.NONE && slice.hasRoom(); serial = shard.jobs.due(now)) {
      shard.workOn(serial, slice, job -> fire(job, now));
    }
    leftOverAt = serial == StoredJob.NONE ? 0 : now;
    return any;
  }

  private void fire(StoredJob job, long now) {
    if (job.status == Status.SCHEDULED) {
      shard.lifecycle.requeue(job, now);
    } else {
      shard.lifecycle.remove(job, now);
    }
  }
}
