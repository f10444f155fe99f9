package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.engine.internal.stage.Bucket;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Holds one queue to its {@code concurrency} and {@code rate}. It errs towards waiting: a grant
 * counts as jobs in flight until its shard has answered it, however long that takes, and what a
 * grant took from the rate is never given back.
 */
final class Gate {
  /** A rate that holds jobs lets them go this often at most, so that grants are not tiny. */
  private static final long LEAST_STEP_MS = 20;

  /** Of the items that a round is expected to take, it may take this much, and one batch more. */
  private static final double ITEMS_GRANTED = 0.95;

  /**
   * {@code paid} is what it has taken from the rate, and {@code expected} what it will in the end.
   */
  private record Open(long id, int shard, int jobs, long paid, double expected) {}

  private final List<Open> open = new ArrayList<>();
  private final Bucket bucket;
  private boolean debtsTaken;

  /** 0 until a delivery is known. */
  private double itemsInJob;

  /** When the rate next lets a job go, if it holds any; or 0. */
  long opensAt;

  /** An earlier dispatcher may have spent everything up to {@code startedAt}. */
  Gate(long startedAt) {
    bucket = new Bucket(startedAt);
  }

  /** {@code supplies} has what each shard last said of the queue, however long ago. */
  void restrict(Allowance allowance, Limit limit, List<Offer.Supply> supplies, long now) {
    if (limit.concurrency() > 0) {
      long inFlight =
          supplies.stream().mapToLong(Offer.Supply::inFlight).sum()
              + open.stream().mapToLong(Open::jobs).sum();
      allowance.limit(limit.concurrency() - inFlight, WaitReason.CONCURRENCY);
    }
    Rate rate = limit.rate();
    if (rate == null) {
      return;
    }
    if (!debtsTaken) {
      debtsTaken = true;
      bucket.take(
          rate.eachMs()
              * supplies.stream()
                  .map(Offer.Supply::restraints)
                  .filter(Objects::nonNull)
                  .mapToDouble(Offer.Restraints::owedMs)
                  .sum(),
          rate,
          now);
    }
    double tokens =
        bucket.tokens(rate, now)
            - open.stream().mapToDouble(grant -> grant.expected - grant.paid).sum();
    boolean opens = tokens >= (opensAt != 0 ? step(rate) : 1);
    allowance.limit(opens ? (long) Math.max(1, tokens / cost(rate)) : 0, WaitReason.RATE);
    if (rate.ofItems()) {
      allowance.busyShards = open.stream().map(Open::shard).collect(Collectors.toSet());
    }
  }

  /** Pays for a grant. Returns the items that it may lease, or 0 for any number. */
  long grant(long id, int shard, int jobs, @Nullable Rate rate, long now) {
    if (rate == null) {
      open.add(new Open(id, shard, jobs, 0, 0));
      return 0;
    }
    long paid = rate.ofItems() ? itemsToPay(shard, jobs, rate) : jobs;
    bucket.take((double) paid, rate, now);
    open.add(new Open(id, shard, jobs, paid, jobs * cost(rate)));
    return rate.ofItems() ? paid : 0;
  }

  void roundEnded(Allowance allowance, @Nullable Rate rate, long now) {
    boolean waits = rate != null && allowance.leftJobs && allowance.bound == WaitReason.RATE;
    bucket.setAwaited(waits);
    opensAt = rate != null && waits ? Math.max(now + 1, bucket.timeOf(step(rate), rate)) : 0;
  }

  /**
   * Closes the grants that the offer has answered, and pays for the items that they really took.
   */
  void settle(Offer offer, Offer.@Nullable Supply supply, @Nullable Rate rate, long now) {
    double owed = supply == null ? 0 : supply.activity().items();
    boolean any = false;
    for (Iterator<Open> grants = open.iterator(); grants.hasNext(); ) {
      Open grant = grants.next();
      if (grant.shard == offer.shard() && grant.id <= offer.lastGrant()) {
        grants.remove();
        any = true;
        boolean counted = offer.firstGrant() != 0 && grant.id >= offer.firstGrant();
        owed += (counted ? 0 : grant.expected) - grant.paid;
      }
    }
    if (supply != null && supply.activity().jobs() > 0) {
      double seen = (double) supply.activity().items() / supply.activity().jobs();
      itemsInJob = itemsInJob == 0 ? seen : itemsInJob + (seen - itemsInJob) / 4;
    }
    if (any && rate != null && rate.ofItems() && owed > 0) {
      bucket.take(owed, rate, now);
    }
  }

  boolean awaits(int shard) {
    return open.stream().anyMatch(grant -> grant.shard == shard);
  }

  /** The most slots that jobs of this length can keep busy. */
  long usableSlots(Limit limit, double jobMs) {
    Rate rate = limit.rate();
    long byRate =
        rate == null
            ? Long.MAX_VALUE
            : (long) Math.max(1, Math.ceil(jobMs * rate.eachMs() / cost(rate)));
    return limit.concurrency() == 0 ? byRate : Math.min(byRate, limit.concurrency());
  }

  /**
   * The batch by which a shard may pass its grants is paid for afterwards, once its size is known.
   */
  private long itemsToPay(int shard, int jobs, Rate rate) {
    return awaits(shard)
        ? (long) Math.ceil(ITEMS_GRANTED * jobs * cost(rate))
        : 1 + (long) (ITEMS_GRANTED * (jobs - 1) * cost(rate));
  }

  private double cost(Rate rate) {
    return !rate.ofItems() ? 1 : itemsInJob == 0 ? rate.burst() : itemsInJob;
  }

  private static double step(Rate rate) {
    return Math.max(1, Math.min((double) rate.burst(), LEAST_STEP_MS * rate.eachMs()));
  }
}
