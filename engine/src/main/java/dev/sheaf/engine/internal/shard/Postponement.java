package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Status;

/**
 * Puts off a job for a minute after a grant or a timer has thrown on it. Otherwise it would be
 * first again next time, and hold up all the jobs behind it. This costs the job no attempt, and a
 * waiting job gets the cause among its errors.
 */
final class Postponement {
  private static final long DELAY_MS = 60_000;

  private Postponement() {}

  static void apply(ShardContext shard, long serial, Throwable failure, long now) {
    StoredJob job = shard.jobs.get(serial);
    switch (job.status) {
      case IN_FLIGHT -> requireNonNull(shard.clocks.find(serial)).endsAt = now + DELAY_MS;
      case COMPLETED, DEAD -> job.purgeAt = now + DELAY_MS;
      case SCHEDULED, READY -> {
        job.status = Status.SCHEDULED;
        job.readyAt = Math.max(job.readyAt, now + DELAY_MS);
        shard.lifecycle.recordError(
            job, new Failure(Attempt.describe(failure), "internal", null), now);
      }
    }
    shard.jobs.save(job);
    shard.failures.report("Put off job " + shard.id(job) + " for a minute", failure, now);
  }
}
