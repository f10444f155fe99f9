package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.util.ArrayList;
import java.util.List;

/** Tells the dispatcher what this shard has for workers: on change, and at least every second. */
final class Offering {
  /** The routers slow down by what offers say, so a shard that is behind says so this often. */
  private static final long GAP_WHEN_BEHIND_MS = 100;

  private final ShardContext shard;
  private final LeaseClocks clocks;
  private long lastGrant;
  private boolean granted;
  private long sentAt;

  Offering(ShardContext shard, LeaseClocks clocks) {
    this.shard = shard;
    this.clocks = clocks;
  }

  void answered(Grant grant) {
    lastGrant = grant.id();
    granted = true;
  }

  /** Goes on from an earlier offering of the same shard. */
  void inherit(Offering earlier) {
    lastGrant = earlier.lastGrant;
  }

  boolean isDue(long now) {
    long gap = shard.delay.isBehind(now) ? GAP_WHEN_BEHIND_MS : WorkRequest.REPEAT_MS;
    return Math.abs(now - sentAt)
        >= (granted || shard.queues.hasNews() ? WorkRequest.MIN_GAP_MS : gap);
  }

  /** Sends an offer if one is due, or nearly: the shards of a thread then share their commits. */
  void send(long now) {
    if (!isDue(now) && now - sentAt < WorkRequest.REPEAT_MS * 3 / 4) {
      return;
    }
    List<Offer.Supply> supplies = new ArrayList<>();
    for (QueueState queue : shard.queues.all()) {
      int running = clocks.longRuns(queue.name);
      Offer.Activity activity = new Offer.Activity(queue.arrivals, queue.runs, queue.runMs);
      queue.arrivals = 0;
      queue.runs = 0;
      queue.runMs = 0;
      boolean active =
          queue.ready.size() > 0 || running > 0 || activity.runs() > 0 || activity.arrivals() > 0;
      if (active && !shard.layout.directQueues().contains(queue.name)) {
        supplies.add(
            new Offer.Supply(
                queue.name,
                queue.isPaused(),
                queue.isPaused() ? List.of() : queue.ready.marks(),
                running,
                activity));
      }
    }
    shard.outlet.send(
        shard.layout.topics().offers(),
        0,
        null,
        new Offer(
                shard.number,
                lastGrant,
                supplies,
                new Offer.Intake(shard.delay.millis(now), shard.delay.isBehind(now)))
            .encode());
    shard.queues.clearNews();
    granted = false;
    sentAt = now;
  }
}
