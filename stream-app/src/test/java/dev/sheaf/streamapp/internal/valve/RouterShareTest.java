package dev.sheaf.streamapp.internal.valve;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class RouterShareTest {
  private static final long MS = 1_000_000;

  private final RouterShare share = new RouterShare(0);
  private long now;
  private long spent;

  @Test
  void growsQuicklyFromRestAndWarilyAfterAShardWasBehind() {
    run(1_000, false);
    assertThat(run(100, false)).isGreaterThan(0.9);

    run(600, true);
    double shrunk = run(100, false);
    run(400, false);
    assertThat(run(100, false)).isBetween(shrunk, 1.6 * shrunk);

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
