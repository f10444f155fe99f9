package dev.sheaf.bench.internal.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class StartsTest {
  private long millis;
  private final Starts starts = new Starts(() -> millis * 1_000_000);

  @Test
  void evenStartsLeaveTheWholeAllowanceButOne() {
    start(500, 10);
    assertThat(starts.excess(0, 100)).isCloseTo(1 - 25 - 10, within(1e-6));
  }

  @Test
  void bunchAfterARestExceedsTheBoundThoughTheMeanIsLow() {
    start(100, 10);
    start(1, 60_000);
    start(35, 0);
    start(1, 5_000);
    assertThat(starts.excess(0, 100)).isCloseTo(1, within(1e-6));
    assertThat(starts.longestGapSeconds(0)).isEqualTo(60);
    assertThat(starts.excess(102, 100)).isNegative();
  }

  @Test
  void slightlyHighRateExceedsTheBoundOverALongSpan() {
    start(300, 9);
    assertThat(starts.excess(0, 100)).isNegative();
    start(100, 9);
    assertThat(starts.excess(0, 100)).isPositive();
  }

  private void start(int jobs, long gapMs) {
    for (int job = 0; job < jobs; job++) {
      millis += gapMs;
      starts.note(job);
    }
  }
}
