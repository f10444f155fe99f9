package dev.sheaf.streamapp.internal.valve;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PollWaitTest {
  private static final long MS = 1_000_000;

  private final PollWait wait = new PollWait(0);

  @Test
  void waitGrowsWithTheSilenceUpToItsLimit() {
    assertThat(wait.next(5 * MS, false, 10 * MS)).isEqualTo(5 * MS);
    assertThat(wait.next(5 * MS, false, 40 * MS)).isEqualTo(10 * MS);
    assertThat(wait.next(5 * MS, false, 60_000 * MS)).isEqualTo(25 * MS);
  }

  @Test
  void recordEndsTheSilenceAndAnEmptyPollDoesNot() {
    wait.polled(false, 1_000 * MS);
    assertThat(wait.next(5 * MS, false, 1_001 * MS)).isEqualTo(25 * MS);

    wait.polled(true, 1_002 * MS);
    assertThat(wait.next(5 * MS, false, 1_003 * MS)).isEqualTo(5 * MS);
  }

  @Test
  void threadWithWorkWaitsATenthOfItsLap() {
    wait.polled(false, 1_000 * MS);

    assertThat(wait.next(5 * MS, true, 1_020 * MS)).isEqualTo(2 * MS);
    assertThat(wait.next(5 * MS, false, 1_030 * MS)).isEqualTo(5 * MS);
  }

  @Test
  void pollThatMustNotWaitDoesNot() {
    assertThat(wait.next(0, false, 60_000 * MS)).isZero();
  }
}
