package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Outcome;
import java.util.Objects;
import java.util.SplittableRandom;

/** What an outcome does to a job as a whole: success, snooze, kill, or failure with its retry. */
final class JobOutcomes {
  private static final Failure NO_REASON = Failure.of("the handler gave no reason");
  private final ShardContext shard;
  private final Lifecycle lifecycle;
  private final Bisection bisection;

  JobOutcomes(ShardContext shard, Lifecycle lifecycle) {
    this.shard = shard;
    this.lifecycle = lifecycle;
    this.bisection = new Bisection(shard, lifecycle);
  }

  void apply(StoredJob job, Outcome outcome, long now) {
    Failure failure = Objects.requireNonNullElse(outcome.failure(), NO_REASON);
    switch (outcome.kind()) {
      case DONE -> lifecycle.complete(job, now);
      case SNOOZED -> lifecycle.runAgainAt(job, now + outcome.time(), now);
      case KILLED -> kill(job, failure, now);
      case FAILED -> {
        if (outcome.time() == 0 && Bisection.applies(job)) {
          shard.events.ended(job.policy.queue(), Events.Ending.RETRIED);
          bisection.split(job, failure, now);
        } else {
          fail(job, failure, outcome.time(), now);
        }
      }
    }
  }

  /** Spends an attempt. {@code retryAt} is 0 for the job's own backoff. */
  void fail(StoredJob job, Failure failure, long retryAt, long now) {
    if (job.attempts >= job.policy.effectiveRetryLimit()) {
      kill(job, failure, now);
      return;
    }
    lifecycle.recordError(job, failure, now);
    job.attempts++;
    // Seeded by the job, so that a replay decides the same.
    double random =
        new SplittableRandom(job.serial * 31 + job.attempts + shard.number * 1_000_003L)
            .nextDouble();
    shard.events.ended(job.policy.queue(), Events.Ending.RETRIED);
    lifecycle.runAgainAt(
        job,
        retryAt != 0 ? retryAt : now + job.policy.effectiveBackoff().delayMs(job.attempts, random),
        now);
  }

  void kill(StoredJob job, Failure failure, long now) {
    ErrorView error = lifecycle.recordError(job, failure, now);
    job.attempts++;
    lifecycle.die(job, error, now);
  }
}
