package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Status;

/**
 * Moves out of the way a job on which a grant or a timer has thrown. It would be first again at the
 * next one, and hold up all the jobs behind it. It spends no attempt, and keeps the cause.
 */
final class Postponement {
  private static final long DELAY_MS = 60_000;

  private final ShardContext shard;
  private final Lifecycle lifecycle;
  private final LeaseClocks clocks;

  Postponement(ShardContext shard, Lifecycle lifecycle, LeaseClocks clocks) {
    this.shard = shard;
    this.lifecycle = lifecycle;
    this.clocks = clocks;
  }

  void apply(long serial, Throwable failure, long now) {
    StoredJob job = shard.jobs.get(serial);
    switch (job.status) {
      case IN_FLIGHT -> requireNonNull(clocks.find(serial)).endsAt = now + DELAY_MS;
      case COMPLETED, DEAD -> job.purgeAt = now + DELAY_MS;
      case SCHEDULED, READY -> {
        job.status = Status.SCHEDULED;
        job.readyAt = Math.max(job.readyAt, now + DELAY_MS);
        lifecycle.recordError(job, new Failure(Attempt.describe(failure), "internal", null), now);
      }
    }
    shard.jobs.save(job);
    shard.failures.report("Put off job " + shard.id(job) + " for a minute", failure, now);
  }
}
