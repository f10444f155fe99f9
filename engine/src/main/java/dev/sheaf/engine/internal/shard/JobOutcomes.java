package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Outcome;
import java.util.Objects;
import java.util.SplittableRandom;

/**
 * What an outcome does to a job as a whole: success, snooze, throttle, kill, or failure with its
 * retry.
 */
final class JobOutcomes {
  private static final Failure NO_REASON = Failure.of("the handler gave no reason");

  private JobOutcomes() {}

  static void apply(ShardContext shard, StoredJob job, Outcome outcome, long now) {
    Failure failure = Objects.requireNonNullElse(outcome.failure(), NO_REASON);
    switch (outcome.kind()) {
      case DONE -> shard.lifecycle.complete(job, now);
      case SNOOZED -> shard.lifecycle.runAgainAt(job, now + outcome.time(), now);
      case THROTTLED, TENANT_THROTTLED -> shard.lifecycle.requeue(job, now);
      case KILLED -> kill(shard, job, failure, now);
      case FAILED -> {
        if (outcome.time() == 0 && Bisection.applies(job)) {
          shard.events.ended(job.policy.queue(), Events.Ending.RETRIED);
          Bisection.split(shard, job, failure, now);
        } else {
          fail(shard, job, failure, outcome.time(), now);
        }
      }
    }
  }

  /**
   * Counts a failed attempt, and retries the job or kills it. A {@code retryAt} of 0 means after
   * the job's own backoff.
   */
  static void fail(ShardContext shard, StoredJob job, Failure failure, long retryAt, long now) {
    if (job.attempts >= job.policy.effectiveRetryLimit()) {
      kill(shard, job, failure, now);
      return;
    }
    shard.lifecycle.recordError(job, failure, now);
    job.attempts++;
    // Seeded by the job, so that an aborted transaction gives the same delay when it is redone.
    double random =
        new SplittableRandom(job.serial * 31 + job.attempts + shard.number * 1_000_003L)
            .nextDouble();
    shard.events.ended(job.policy.queue(), Events.Ending.RETRIED);
    shard.lifecycle.runAgainAt(
        job,
        retryAt != 0 ? retryAt : now + job.policy.effectiveBackoff().delayMs(job.attempts, random),
        now);
  }

  static void kill(ShardContext shard, StoredJob job, Failure failure, long now) {
    ErrorView error = shard.lifecycle.recordError(job, failure, now);
    job.attempts++;
    shard.lifecycle.die(job, error, now);
  }
}
