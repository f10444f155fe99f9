package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.protocol.internal.enqueue.Limits;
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

  /** Shared among the lanes, so that the offer of a shard with very many fits a record. */
  private static final int MOST_MARKS = 16_000;

  private final ShardContext shard;
  private long lastGrant;

  /** The first grant answered since the last offer, or 0. */
  private long firstGrant;

  /** Whether the dispatcher needs the next offer before it can grant a limited queue more. */
  private boolean urgent;

  private long sentAt;

  /** {@code earlier} is the shard's offering from before a step that failed, if there was one. */
  Offering(ShardContext shard, @Nullable Offering earlier) {
    this.shard = shard;
    this.lastGrant = earlier != null ? earlier.lastGrant : 0;
  }

  void answered(Grant grant) {
    lastGrant = grant.id();
    firstGrant = firstGrant != 0 ? firstGrant : grant.id();
    urgent |= grant.terms() != null && grant.terms().items() > 0;
  }

  /** Makes an offer due now if there is anything new to say, however recent the last one is. */
  void hurry() {
    urgent |= hasNews();
  }

  void makeDue() {
    urgent = true;
  }

  boolean isDue(long now) {
    long gap = shard.intakeDelay.isBehind(now) ? GAP_WHEN_BEHIND_MS : WorkRequest.REPEAT_MS;
    return urgent || Math.abs(now - sentAt) >= (hasNews() ? WorkRequest.MIN_GAP_MS : gap);
  }

  /**
   * Sends an offer if one is due, or nearly due, so that the shards of one thread come to send
   * theirs in the same commit.
   */
  void send(long now) {
    if (!isDue(now) && now - sentAt < WorkRequest.REPEAT_MS * 3 / 4) {
      return;
    }
    shard.queues.tenants.settle(now);
    int marksOfQueue =
        MOST_MARKS / Math.max(1, Math.min(Limits.QUEUES_IN_SHARD, shard.queues.all().size()));
    List<Offer.Supply> supplies = new ArrayList<>();
    for (QueueState queue : shard.queues.all()) {
      Offer.Supply supply = supplyOf(queue, marksOfQueue, now);
      if (supply != null && !shard.isDirect(queue.name)) {
        supplies.add(supply);
      }
    }
    Offer.Intake intake =
        new Offer.Intake(shard.intakeDelay.millis(now), shard.intakeDelay.isBehind(now));
    Offer offer = new Offer(shard.number, lastGrant, supplies, intake, firstGrant, now);
    shard.outlet.send(shard.layout.topics().offers(), 0, null, offer.encode());
    shard.queues.clearNews();
    firstGrant = 0;
    urgent = false;
    sentAt = now;
  }

  private boolean hasNews() {
    return firstGrant != 0 || shard.queues.hasNews();
  }

  /** Null if the dispatcher need not know of the queue. */
  private Offer.@Nullable Supply supplyOf(QueueState queue, int marks, long now) {
    Offer.Activity activity =
        new Offer.Activity(
            queue.arrivals, queue.runs, queue.runMs, queue.startedJobs, queue.startedItems);
    queue.arrivals = 0;
    queue.runs = 0;
    queue.runMs = 0;
    queue.startedJobs = 0;
    queue.startedItems = 0;
    List<Offer.Ready> lanes = new ArrayList<>(1);
    for (Lane lane : Lane.ALL) {
      Offer.Ready ready = queue.lane(lane).offer();
      if (ready != null) {
        lanes.add(ready);
      }
    }
    Offer.Restraints restraints = queue.restraints(now);
    if (lanes.isEmpty()
        && queue.inFlight() + activity.runs() + activity.arrivals() + activity.jobs() == 0
        && restraints == null) {
      return null;
    }
    lanes.replaceAll(ready -> ready.thinned(marks / lanes.size()));
    return new Offer.Supply(
        queue.name,
        queue.isPaused(),
        queue.isPaused() ? List.of() : lanes,
        shard.clocks.longRuns(queue.name),
        activity,
        queue.inFlight(),
        restraints);
  }
}
