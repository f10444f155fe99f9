package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Request;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.function.Function;

/** Answers clients' commands. One that has outlived its caller's timeout is dropped. */
final class Commands {
  private final ShardContext shard;
  private final Results results;
  private final Repairs repairs;
  private final Scans scans;
  private final SetAside setAside;

  Commands(ShardContext shard, Lifecycle lifecycle, Results results, SetAside setAside) {
    this.shard = shard;
    this.results = results;
    this.setAside = setAside;
    this.repairs = new Repairs(shard, lifecycle);
    this.scans = new Scans(shard, repairs);
  }

  void answer(Request request, long acceptedAt, long now) {
    if (now - acceptedAt <= request.timeoutMs()) {
      shard.layout.reply(shard.outlet, request.caller(), run(request.command(), now));
    }
  }

  /** For a command that threw, and was taken back. */
  void refuse(Request request, Throwable failure) {
    shard.layout.reply(
        shard.outlet,
        request.caller(),
        new Answer.Conflict(
            "the service failed to do this, and changed nothing: " + Attempt.describe(failure)));
  }

  Answer.Queues overview(long now) {
    return new Answer.Queues(
        shard.queues.all().stream().map(QueueState::view).toList(), shard.delay.millis(now));
  }

  private Answer run(Command command, long now) {
    if (command instanceof Command.Get get) {
      return with(get.serial(), job -> new Answer.Found(shard.view(job)));
    } else if (command instanceof Command.Errors errors) {
      return with(errors.serial(), job -> new Answer.History(shard.errors.of(job)));
    } else if (command instanceof Command.Delete delete) {
      return with(delete.serial(), this::delete);
    } else if (command instanceof Command.Retry retry) {
      return with(retry.serial(), job -> retry(job, now));
    } else if (command instanceof Command.Finish finish) {
      return results.finish(finish, now);
    } else if (command instanceof Command.Pause pause) {
      return shard.queues.setPaused(pause.queue(), pause.paused())
          ? new Answer.Done()
          : new Answer.Conflict(
              "the limit of "
                  + Limits.QUEUES_IN_SHARD
                  + " paused queues is reached; resume one first");
    } else if (command instanceof Command.ListJobs list) {
      return scans.list(list);
    } else if (command instanceof Command.Sweep sweep) {
      return scans.sweep(sweep, now);
    } else if (command instanceof Command.Aside aside) {
      return setAside.answer(aside, now);
    }
    return overview(now);
  }

  private Answer with(long serial, Function<StoredJob, Answer> action) {
    StoredJob job = shard.jobs.find(serial);
    return job == null || job.deleted ? new Answer.NotFound() : action.apply(job);
  }

  private Answer delete(StoredJob job) {
    repairs.delete(job);
    return new Answer.Done();
  }

  private Answer retry(StoredJob job, long now) {
    return repairs.retry(job, now) || job.status == Status.READY
        ? new Answer.Found(shard.view(job))
        : new Answer.Conflict(
            "job "
                + shard.id(job)
                + " is "
                + job.status.label()
                + "; only a dead or waiting job can be retried");
  }
}
