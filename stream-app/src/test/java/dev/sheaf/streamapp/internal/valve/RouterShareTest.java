package dev.sheaf.streamapp.internal.valve;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RouterShareTest {
  private static final long MS = 1_000_000;

  private final RouterShare share = new RouterShare(0);
  private long now;
  private long spent;

  @Test
  void growsQuicklyButWarilyNearAShareThatPutAShardBehindAgain() {
    run(1_000, false);
    assertThat(run(100, false)).isGreaterThan(0.9);

    run(600, true);
    run(700, false);
    assertThat(run(100, false)).as("after the first time").isGreaterThan(0.9);

    run(600, true);
    assertThat(run(100, false)).isLessThan(0.2);
    run(600, false);
    assertThat(run(100, false)).isBetween(0.6, 0.9);

    run(2_500, false);
    assertThat(run(100, false)).isGreaterThan(0.9);
  }

  /** The routers spend all that they may. Returns their part of the time. */
  private double run(int millis, boolean behind) {
    long total = 0;
    for (int i = 0; i < millis; i++) {
      now += MS;
      spent = (long) Math.max(0, Math.min(MS, share.allowance(spent, behind, now)));
      total += spent;
    }
    return (double) total / (millis * MS);
  }
}
