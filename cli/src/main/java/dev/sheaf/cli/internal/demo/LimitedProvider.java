package dev.sheaf.cli.internal.demo;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Stands for an API that accepts only so many calls in any one second. Thread-safe. */
final class LimitedProvider {
  static final int CALLS_A_SECOND = 10;
  static final Duration RETRY_AFTER = Duration.ofSeconds(1);

  /** Of the calls and the items that it accepted, and the calls that it refused. */
  record Counts(int calls, int items, int refused) {}

  private final List<Long> acceptedAt = new ArrayList<>();
  private int items;
  private int refused;

  /** False stands for a 429. */
  synchronized boolean accepts(int itemsInCall) {
    long now = System.nanoTime();
    int earlier = acceptedAt.size() - CALLS_A_SECOND;
    if (earlier >= 0 && now - acceptedAt.get(earlier) < TimeUnit.SECONDS.toNanos(1)) {
      refused++;
      return false;
    }
    acceptedAt.add(now);
    items += itemsInCall;
    return true;
  }

  synchronized Counts counts() {
    return new Counts(acceptedAt.size(), items, refused);
  }
}
