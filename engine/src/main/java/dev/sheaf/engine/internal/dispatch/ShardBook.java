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

  ShardBook(int number) {
    this.number = number;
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
    Map<Lane, Integer> granted = new HashMap<>();
    unanswered.forEach(grant -> granted.merge(grant.lane(), grant.count(), Integer::sum));
    for (Offer.Supply supply : supplies(now)) {
      for (boolean large : new boolean[] {false, true}) {
        if (supply.ready(large) > 0) {
          int taken = granted.getOrDefault(new Lane(supply.queue(), large), 0);
          matching.offer(new OfferCursor(number, supply, large, taken));
        }
      }
    }
  }
}
