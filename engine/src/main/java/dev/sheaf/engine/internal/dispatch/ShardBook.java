package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the dispatcher knows of one shard. */
final class ShardBook {
  final int number;
  final ArrayDeque<OpenGrant> unanswered = new ArrayDeque<>();
  @Nullable Offer offer;
  long offeredAt;

  /** When the dispatcher read that offer. */
  long heardAt;

  /** The last of this dispatcher's grants that it has answered, or 0. */
  long lastAnswered;

  /**
   * How long the dispatcher was itself held up since the shard's last answer. That is not counted
   * as the shard's delay.
   */
  long excusedMs;

  /**
   * Whether its answer to a grant is overdue. It then gets no more grants: its jobs stay the most
   * urgent, so it would draw every free slot.
   */
  boolean silent;

  long probedAt;
  private @Nullable Map<String, Offer.Supply> byQueue;
  private boolean restrained;

  ShardBook(int number) {
    this.number = number;
  }

  void hear(Offer latest, long sentAt, long now) {
    offer = latest;
    offeredAt = sentAt;
    heardAt = now;
    byQueue = null;
    restrained = latest.queues().stream().anyMatch(supply -> supply.restraints() != null);
  }

  void forget() {
    offer = null;
    byQueue = null;
    restrained = false;
    lastAnswered = 0;
  }

  /** Whether its offers count all that earlier dispatchers granted. */
  boolean hasReported() {
    return lastAnswered != 0;
  }

  /** What its last offer said of the queue, however old that is. */
  Offer.@Nullable Supply lastSupply(String queue) {
    if (byQueue == null) {
      byQueue = new HashMap<>();
      for (Offer.Supply supply : offer == null ? List.<Offer.Supply>of() : offer.queues()) {
        byQueue.put(supply.queue(), supply);
      }
    }
    return byQueue.get(queue);
  }

  Offer.@Nullable Restraints restraints(String queue) {
    Offer.Supply supply = restrained ? lastSupply(queue) : null;
    return supply == null ? null : supply.restraints();
  }

  /** Its queues, or none if its offer is stale. */
  List<Offer.Supply> supplies(long now) {
    Offer fresh = freshOffer(now);
    return fresh == null ? List.of() : fresh.queues();
  }

  long intakeDelayMs(long now) {
    Offer fresh = freshOffer(now);
    return fresh == null ? 0 : fresh.intake().delayMs();
  }

  private @Nullable Offer freshOffer(long now) {
    return Math.abs(now - offeredAt) > WorkRequest.STALE_MS ? null : offer;
  }

  void addSupplyTo(Matching matching, long now) {
    if (silent) {
      return;
    }
    Map<String, int[]> granted = new HashMap<>();
    for (OpenGrant grant : unanswered) {
      granted
              .computeIfAbsent(grant.queue(), unused -> new int[Lane.ALL.size()])[
              grant.lane().ordinal()] +=
          grant.count();
    }
    for (Offer.Supply supply : supplies(now)) {
      int[] taken = granted.get(supply.queue());
      for (Offer.Ready ready : supply.lanes()) {
        matching.offer(
            new OfferCursor(
                number, supply.queue(), ready, taken == null ? 0 : taken[ready.lane().ordinal()]));
      }
    }
  }
}
