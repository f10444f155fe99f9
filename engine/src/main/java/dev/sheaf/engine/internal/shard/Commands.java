package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.List;
import java.util.function.Function;

/** Answers clients' commands. One that has outlived its caller's timeout is dropped. */
final class Commands {
  private Commands() {}

  static void answer(ShardContext shard, Request request, long acceptedAt, long now) {
    if (now - acceptedAt <= request.timeoutMs()) {
      shard.layout.reply(shard.outlet, request.caller(), run(shard, request.command(), now));
    }
  }

  /** Answers a command that threw, after its changes have been taken back. */
  static void refuse(ShardContext shard, Request request, Throwable failure) {
    shard.layout.reply(
        shard.outlet,
        request.caller(),
        new Answer.Conflict(
            "the service failed to do this, and changed nothing: " + Attempt.describe(failure)));
  }

  static Answer.Queues overview(ShardContext shard, long now) {
    shard.queues.tenants.settle(now);
    return new Answer.Queues(
        shard.queues.all().stream().map(queue -> queue.view(now)).toList(),
        shard.intakeDelay.millis(now));
  }

  private static Answer run(ShardContext shard, Command command, long now) {
    if (command instanceof Command.Get get) {
      return withJob(shard, get.serial(), job -> new Answer.Found(shard.view(job, now)));
    } else if (command instanceof Command.Errors errors) {
      return withJob(shard, errors.serial(), job -> new Answer.History(shard.errors.of(job)));
    } else if (command instanceof Command.Delete delete) {
      return withJob(shard, delete.serial(), job -> delete(shard, job, now));
    } else if (command instanceof Command.Retry retry) {
      return withJob(shard, retry.serial(), job -> retry(shard, job, now));
    } else if (command instanceof Command.Finish finish) {
      return Results.finish(shard, finish, now);
    } else if (command instanceof Command.Pause pause) {
      return shard.queues.setPaused(pause.queue(), pause.paused())
          ? new Answer.Done()
          : new Answer.Conflict(
              "the limit of "
                  + Limits.QUEUES_IN_SHARD
                  + " paused queues is reached; resume one first");
    } else if (command instanceof Command.ListJobs list) {
      return Scans.with(shard, list.filter(), scan -> Scans.list(shard, scan, list, now));
    } else if (command instanceof Command.Sweep sweep) {
      return Scans.with(shard, sweep.filter(), scan -> Scans.sweep(shard, scan, sweep, now));
    } else if (command instanceof Command.Patch patch) {
      return withJob(shard, patch.serial(), job -> Edits.answer(shard, job, patch.patch(), now));
    } else if (command instanceof Command.PatchAll all) {
      return Scans.with(shard, all.filter(), scan -> Scans.patch(shard, scan, all, now));
    } else if (command instanceof Command.RankJobs rank) {
      return Scans.with(shard, rank.filter(), scan -> Rankings.of(shard, scan, rank));
    } else if (command instanceof Command.Resends resends) {
      return Resends.read(shard, resends);
    } else if (command instanceof Command.MarkResend mark) {
      return Resends.mark(shard, mark, now);
    } else if (command instanceof Command.Aside aside) {
      return SetAside.answer(shard, aside, now);
    } else if (command instanceof Command.Cron cron) {
      return new CronCommands(shard, now).answer(cron.command());
    } else if (command instanceof Command.Tenants tenants) {
      QueueState queue = shard.queues.find(tenants.queue());
      return new Answer.Tenants(
          queue == null ? List.of() : shard.queues.tenants.largest(queue, now));
    } else if (command instanceof Command.PayloadsInUse asked) {
      return new Answer.PayloadsInUse(Chunks.inUse(shard, asked.ids()));
    }
    return overview(shard, now);
  }

  private static Answer withJob(
      ShardContext shard, long serial, Function<StoredJob, Answer> action) {
    StoredJob job = shard.jobs.find(serial);
    return job == null || job.deleted ? new Answer.NotFound() : action.apply(job);
  }

  private static Answer delete(ShardContext shard, StoredJob job, long now) {
    Repairs.delete(shard, job, now);
    return new Answer.Done();
  }

  private static Answer retry(ShardContext shard, StoredJob job, long now) {
    return Repairs.retry(shard, job, now) || job.status == Status.READY
        ? new Answer.Found(shard.view(job, now))
        : new Answer.Conflict(
            "job "
                + shard.id(job)
                + " is "
                + job.status.label()
                + "; only a dead or waiting job can be retried");
  }
}
