package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;

/**
 * Takes back a job whose lease was not renewed. The job becomes a suspect, since it may be what
 * killed its worker. If it had started, that also counts as a stall, and the fifth stall kills it.
 */
final class LapsedLeases {
  private static final int FATAL_STALL = 5;
  private static final Failure STALLED =
      new Failure(
          "the worker stopped renewing the lease while the job ran: it died, hung or lost Kafka",
          "stalled",
          null);

  private LapsedLeases() {}

  /** Does one slice of the leases that have lapsed. Returns whether it changed or sent anything. */
  static boolean run(ShardContext shard, long now) {
    boolean changed = shard.clocks.tick(now);
    Slice slice = Slice.ofTick();
    for (long serial : shard.clocks.lapsed()) {
      if (slice.hasRoom()) {
        shard.workOn(serial, slice, job -> takeBack(shard, job, now));
        changed = true;
      }
    }
    while (slice.hasRoom()) {
      long serial = shard.clocks.nextSilent();
      if (serial == StoredJob.NONE) {
        break;
      }
      shard.workOn(serial, slice, shard.clocks::store);
      changed = true;
    }
    return changed;
  }

  private static void takeBack(ShardContext shard, StoredJob job, long now) {
    if (job.deleted || !job.started) {
      Results.takeBack(shard, job, true, now);
      return;
    }
    shard.clocks.end(job);
    job.suspect = true;
    shard.events.ended(job.policy.queue(), Events.Ending.STALLED);
    if (Bisection.applies(job)) {
      Bisection.split(shard, job, STALLED, now);
      return;
    }
    ErrorView error = shard.lifecycle.recordError(job, STALLED, now);
    if (++job.stalls >= FATAL_STALL) {
      shard.lifecycle.die(job, error, now);
    } else {
      shard.lifecycle.requeue(job, now);
    }
  }
}
