package dev.sheaf.proof.check;

import dev.sheaf.protocol.internal.config.Rate;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Checks that no span T has more than rate × (T + 0.25 s) + burst, plus an allowed overshoot. */
public final class RateBound {
  private static final long BUNCHING_MS = 250;

  private final String what;
  private final Rate rate;
  private final int batchesOver;
  private final NavigableMap<Long, Long> starts = new TreeMap<>();
  private long largest;

  /** A rate of items may be passed by {@code batchesOver} batches. */
  public RateBound(String what, Rate rate, int batchesOver) {
    this.what = what;
    this.rate = rate;
    this.batchesOver = rate.ofItems() ? batchesOver : 0;
  }

  /** Starts may be given out of order. It checks every span that has this one. */
  public void started(long at, int items) {
    starts.merge(at, rate.ofItems() ? items : 1L, Long::sum);
    largest = Math.max(largest, items);
    double excess =
        worst(starts.headMap(at, true).descendingMap(), at) + worst(starts.tailMap(at, false), at);
    Check.RATE.require(
        excess <= rate.eachMs() * BUNCHING_MS + rate.burst() + batchesOver * largest + 1e-6,
        "%s, under %s, are %.1f ahead of it at %d",
        what,
        rate,
        excess,
        at);
  }

  /** The most by which a span from {@code at} in one direction is ahead of the rate. */
  private double worst(NavigableMap<Long, Long> side, long at) {
    double worst = 0;
    long count = 0;
    for (Map.Entry<Long, Long> start : side.entrySet()) {
      count += start.getValue();
      worst = Math.max(worst, count - rate.eachMs() * Math.abs(start.getKey() - at));
    }
    return worst;
  }
}
