package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;

/**
 * Takes back a job whose lease was not renewed. The job becomes a suspect, since it may be what
 * killed its worker; but only one that had started has stalled.
 */
final class LapsedLeases {
  private static final int FATAL_STALL = 5;
  private static final Failure STALLED =
      new Failure(
          "the worker stopped renewing the lease while the job ran: it died, hung or lost Kafka",
          "stalled",
          null);

  private final ShardContext shard;
  private final Lifecycle lifecycle;
  private final LeaseClocks clocks;
  private final Bisection bisection;

  LapsedLeases(ShardContext shard, Lifecycle lifecycle, LeaseClocks clocks) {
    this.shard = shard;
    this.lifecycle = lifecycle;
    this.clocks = clocks;
    this.bisection = new Bisection(shard, lifecycle);
  }

  /** Does one slice of the leases that have lapsed. Returns whether it changed or sent anything. */
  boolean run(long now) {
    boolean changed = clocks.tick(now);
    Slice slice = Slice.ofTick();
    for (long serial : clocks.lapsed()) {
      if (slice.hasRoom()) {
        shard.workOn(
            serial,
            job -> {
              slice.spend(job);
              takeBack(job, now);
            });
        changed = true;
      }
    }
    return changed;
  }

  private void takeBack(StoredJob job, long now) {
    boolean started = clocks.end(job);
    job.suspect = true;
    if (job.deleted) {
      lifecycle.remove(job);
    } else if (started) {
      stall(job, now);
    } else {
      lifecycle.requeue(job);
    }
  }

  private void stall(StoredJob job, long now) {
    shard.events.ended(job.policy.queue(), Events.Ending.STALLED);
    if (Bisection.applies(job)) {
      bisection.split(job, STALLED, now);
      return;
    }
    ErrorView error = lifecycle.recordError(job, STALLED, now);
    if (++job.stalls >= FATAL_STALL) {
      lifecycle.die(job, error, now);
    } else {
      lifecycle.requeue(job);
    }
  }
}
