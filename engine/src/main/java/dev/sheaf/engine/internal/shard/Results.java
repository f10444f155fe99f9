package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import java.util.List;

/** Applies what workers report. A report under any token but the job's current one is ignored. */
final class Results {
  private Results() {}

  static void apply(ShardContext shard, List<Result> results, long now) {
    for (Result result : results) {
      apply(shard, result, now);
      shard.jobs.trim();
    }
  }

  private static void apply(ShardContext shard, Result result, long now) {
    LeaseClocks.Clock clock = shard.clocks.find(result.job().serial());
    if (clock == null || clock.token != result.token() || result.job().shard() != shard.number) {
      return;
    }
    Result.Report report = result.report();
    if (report instanceof Outcome outcome) {
      finish(shard, shard.jobs.get(result.job().serial()), outcome, now);
    } else if (report == Result.Signal.HELD || report == Result.Signal.RUNNING) {
      shard.clocks.renew(clock, report == Result.Signal.RUNNING, now);
    } else if (report == Result.Signal.HANDED_BACK) {
      takeBack(shard, shard.jobs.get(result.job().serial()), false, now);
    } else {
      unclaimed(shard, shard.jobs.get(result.job().serial()), clock, now);
    }
  }

  /** Applies a result that came as a command, because its sender waits for an answer. */
  static Answer finish(ShardContext shard, Command.Finish command, long now) {
    LeaseClocks.Clock clock = shard.clocks.find(command.serial());
    if (clock == null
        || (command.token() != Command.Finish.CURRENT_LEASE && command.token() != clock.token)) {
      return new Answer.NotFound();
    }
    StoredJob job = shard.jobs.get(command.serial());
    Outcome outcome = command.outcome();
    String problem = outcome.verdicts().problemWith(job.policy, job.items);
    if (problem != null && !job.deleted) {
      return new Answer.Conflict(problem);
    }
    boolean plainSuccess = outcome.isPlainSuccess();
    byte[] delivered = plainSuccess ? null : shard.payloads.json(job);
    finish(
        shard,
        job,
        outcome.runMs() < 0 ? outcome.took(Math.max(0, now - job.dequeuedAt)) : outcome,
        now);
    if (job.deleted || plainSuccess) {
      return job.deleted ? new Answer.NotFound() : new Answer.Done();
    }
    return new Answer.Found(
        shard.jobs.find(job.serial) != null
            ? shard.view(job, now)
            : shard.view(job, delivered, now));
  }

  private static void finish(ShardContext shard, StoredJob job, Outcome outcome, long now) {
    shard.clocks.end(job);
    boolean onlyTenant = outcome.kind() == Outcome.Kind.TENANT_THROTTLED;
    if (onlyTenant || outcome.kind() == Outcome.Kind.THROTTLED) {
      shard.queues.throttle(job.policy, onlyTenant, now + outcome.time());
    }
    if (job.deleted) {
      shard.lifecycle.remove(job, now);
      return;
    }
    job.suspect = false;
    if (outcome.runMs() >= 0) {
      QueueState queue = shard.queueOf(job);
      queue.runs++;
      queue.runMs += outcome.runMs();
    }
    String problem = outcome.verdicts().problemWith(job.policy, job.items);
    if (problem != null) {
      JobOutcomes.fail(
          shard, job, Failure.of("the worker's verdicts were not applied: " + problem), 0, now);
    } else if (outcome.verdicts().isEmpty()) {
      JobOutcomes.apply(shard, job, outcome, now);
    } else {
      ItemVerdicts.apply(shard, job, outcome, now);
    }
  }

  /**
   * A worker found the delivery in its mailbox, and it was meant for another that never confirmed
   * it. The job may have killed that worker at once, so it comes back as a suspect. But that worker
   * may also have lost Kafka and be running it. Jobs of an order key must not overlap, so such a
   * job waits out one term, by which time the worker has stopped its handler. So does any job whose
   * confirmation the shard may have forgotten.
   */
  private static void unclaimed(
      ShardContext shard, StoredJob job, LeaseClocks.Clock clock, long now) {
    if (clock.delivery == LeaseClocks.DeliveryState.NONE && job.policy.orderKey() == null) {
      takeBack(shard, job, true, now);
    } else {
      shard.clocks.unclaimed(clock);
    }
  }

  /** Ends the lease at no cost to the job, which waits again in its old place. */
  static void takeBack(ShardContext shard, StoredJob job, boolean suspect, long now) {
    shard.clocks.end(job);
    if (job.deleted) {
      shard.lifecycle.remove(job, now);
    } else {
      job.suspect |= suspect;
      shard.lifecycle.requeue(job, now);
    }
  }
}
