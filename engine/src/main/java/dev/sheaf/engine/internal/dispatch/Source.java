package dev.sheaf.engine.internal.dispatch;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;

/** In one round, what all the shards offer of one queue: either its large jobs, or the others. */
final class Source implements Comparable<Source> {
  final Allowance allowance;
  private final Shares shares;
  private final PriorityQueue<OfferCursor> untenanted = new PriorityQueue<>();
  private final List<OfferCursor> ofTenants = new ArrayList<>();
  private boolean partiesChanged = true;
  private long rank;

  Source(Allowance allowance, Shares shares) {
    this.allowance = allowance;
    this.shares = shares;
  }

  void add(OfferCursor cursor) {
    (cursor.ready.lane().hasTenants() ? ofTenants : untenanted).add(cursor);
  }

  boolean isEmpty() {
    return untenanted.isEmpty() && ofTenants.isEmpty();
  }

  /**
   * The deadline by which the queue competes in this round if tenants take turns in it, or else 0.
   */
  long rank() {
    if (rank == 0 && !ofTenants.isEmpty()) {
      rank = mostUrgent().urgency();
    }
    return rank;
  }

  /** The shard whose turn it is. */
  OfferCursor next() {
    if (ofTenants.isEmpty()) {
      return untenanted.element();
    }
    List<OfferCursor> parties = parties();
    if (partiesChanged) {
      shares.keepOnly(parties);
      partiesChanged = false;
    }
    return shares.choose(parties);
  }

  /** Takes jobs from the cursor that {@link #next} gave. */
  void take(OfferCursor cursor, int jobs) {
    if (!ofTenants.isEmpty()) {
      shares.charge(parties(), cursor, jobs);
    }
    boolean hasTenants = cursor.ready.lane().hasTenants();
    if (!hasTenants) {
      untenanted.remove();
    }
    cursor.advance(jobs);
    if (cursor.remaining() <= 0) {
      ofTenants.remove(cursor);
      partiesChanged = true;
    } else if (!hasTenants) {
      untenanted.add(cursor);
    }
  }

  /** Between queues the earliest deadline decides, whichever tenant's turn it then is. */
  @Override
  public int compareTo(Source other) {
    return compare(mostUrgent(), other.mostUrgent());
  }

  private OfferCursor mostUrgent() {
    OfferCursor best = untenanted.peek();
    for (OfferCursor cursor : ofTenants) {
      best = best == null || compare(cursor, best) < 0 ? cursor : best;
    }
    return requireNonNull(best);
  }

  private List<OfferCursor> parties() {
    if (untenanted.isEmpty()) {
      return ofTenants;
    }
    List<OfferCursor> parties = new ArrayList<>(ofTenants);
    parties.add(untenanted.element());
    return parties;
  }

  private static int compare(OfferCursor a, OfferCursor b) {
    return a.urgency() != b.urgency()
        ? Long.compare(a.urgency(), b.urgency())
        : Long.compare(a.serial(), b.serial());
  }
}
