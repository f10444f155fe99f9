package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the dispatcher what this shard has for workers: on change, and at least every second. */
final class Offering {
  /**
   * A shard that is behind with its enqueues sends offers this often, since the routers read them
   * to know when to slow down.
   */
  private static final long GAP_WHEN_BEHIND_MS = 100;

  private final ShardContext shard;
  private long lastGrant;
  private boolean granted;
  private long sentAt;

  /** {@code earlier} is the shard's offering from before a step that failed, if there was one. */
  Offering(ShardContext shard, @Nullable Offering earlier) {
    this.shard = shard;
    this.lastGrant = earlier != null ? earlier.lastGrant : 0;
  }

  void answered(Grant grant) {
    lastGrant = grant.id();
    granted = true;
  }

  boolean isDue(long now) {
    long gap = shard.intakeDelay.isBehind(now) ? GAP_WHEN_BEHIND_MS : WorkRequest.REPEAT_MS;
    return Math.abs(now - sentAt)
        >= (granted || shard.queues.hasNews() ? WorkRequest.MIN_GAP_MS : gap);
  }

  /**
   * Sends an offer if one is due, or nearly due, so that the shards of one thread come to send
   * theirs in the same commit.
   */
  void send(long now) {
    if (!isDue(now) && now - sentAt < WorkRequest.REPEAT_MS * 3 / 4) {
      return;
    }
    List<Offer.Supply> supplies = new ArrayList<>();
    for (QueueState queue : shard.queues.all()) {
      int running = shard.clocks.longRuns(queue.name);
      Offer.Activity activity = new Offer.Activity(queue.arrivals, queue.runs, queue.runMs);
      queue.arrivals = 0;
      queue.runs = 0;
      queue.runMs = 0;
      boolean active =
          queue.ready.size() + queue.readyLarge.size() > 0
              || running > 0
              || activity.runs() > 0
              || activity.arrivals() > 0;
      if (active && !shard.isDirect(queue.name)) {
        supplies.add(
            new Offer.Supply(
                queue.name,
                queue.isPaused(),
                queue.isPaused() ? List.of() : queue.ready.marks(),
                running,
                activity,
                queue.isPaused() ? null : queue.readyLarge.ends()));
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
                new Offer.Intake(shard.intakeDelay.millis(now), shard.intakeDelay.isBehind(now)))
            .encode());
    shard.queues.clearNews();
    granted = false;
    sentAt = now;
  }
}
