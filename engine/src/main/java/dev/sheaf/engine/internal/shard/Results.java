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
  private final ShardContext shard;
  private final Lifecycle lifecycle;
  private final LeaseClocks clocks;
  private final JobOutcomes ending;
  private final ItemVerdicts itemVerdicts;

  Results(ShardContext shard, Lifecycle lifecycle, LeaseClocks clocks) {
    this.shard = shard;
    this.lifecycle = lifecycle;
    this.clocks = clocks;
    this.ending = new JobOutcomes(shard, lifecycle);
    this.itemVerdicts = new ItemVerdicts(shard, lifecycle, ending);
  }

  void apply(List<Result> results, long now) {
    for (Result result : results) {
      apply(result, now);
      shard.jobs.trim();
    }
  }

  private void apply(Result result, long now) {
    LeaseClocks.Clock clock = clocks.find(result.job().serial());
    if (clock == null || clock.token != result.token() || result.job().shard() != shard.number) {
      return;
    }
    Result.Report report = result.report();
    if (report instanceof Outcome outcome) {
      finish(shard.jobs.get(result.job().serial()), outcome, now);
    } else if (report == Result.Signal.HELD || report == Result.Signal.RUNNING) {
      clocks.renew(clock, report == Result.Signal.RUNNING, now);
    } else if (report == Result.Signal.HANDED_BACK) {
      takeBack(shard.jobs.get(result.job().serial()), false);
    } else {
      unclaimed(shard.jobs.get(result.job().serial()), clock);
    }
  }

  /** A result that waits for its answer. */
  Answer finish(Command.Finish command, long now) {
    LeaseClocks.Clock clock = clocks.find(command.serial());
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
        job, outcome.runMs() < 0 ? outcome.took(Math.max(0, now - job.dequeuedAt)) : outcome, now);
    if (job.deleted || plainSuccess) {
      return job.deleted ? new Answer.NotFound() : new Answer.Done();
    }
    return new Answer.Found(
        shard.jobs.find(job.serial) != null ? shard.view(job) : shard.view(job, delivered));
  }

  private void finish(StoredJob job, Outcome outcome, long now) {
    clocks.end(job);
    if (job.deleted) {
      lifecycle.remove(job);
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
      ending.fail(job, Failure.of("the worker's verdicts were not applied: " + problem), 0, now);
    } else if (outcome.verdicts().isEmpty()) {
      ending.apply(job, outcome, now);
    } else {
      itemVerdicts.apply(job, outcome, now);
    }
  }

  /**
   * The worker that it was meant for may have been killed by it before saying a word. Or that
   * worker is cut off and running it, and then an order key must wait until the handler has been
   * stopped, which is within a term of the sending.
   */
  private void unclaimed(StoredJob job, LeaseClocks.Clock clock) {
    if (clock.delivery == LeaseClocks.DeliveryState.NONE && job.policy.orderKey() == null) {
      takeBack(job, true);
    } else {
      clocks.unclaimed(clock);
    }
  }

  private void takeBack(StoredJob job, boolean suspect) {
    clocks.end(job);
    if (job.deleted) {
      lifecycle.remove(job);
    } else {
      job.suspect |= suspect;
      lifecycle.requeue(job);
    }
  }
}
