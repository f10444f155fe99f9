package dev.sheaf.streamapp.internal.source;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Deque;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SourcePaceTest {
  private final SourcePace pace = new SourcePace(0);
  private final Deque<long[]> unrouted = new ArrayDeque<>();
  private long now;
  private long written;
  private long routed;
  private long committed;
  private long longestWait;

  /** Offsets count bytes here. The router commits every 100 ms, and the source has no end. */
  private void run(long millis, long bytesInAMillisecond) {
    longestWait = 0;
    for (long end = now + millis; now < end; now += 10) {
      int room = pace.room(partition -> committed, false, now);
      if (room > 0) {
        written += room;
        pace.wrote(new SourcePace.Written(0, written - 1, room), now);
        unrouted.add(new long[] {written, now});
      }
      routed = Math.min(written, routed + 10 * bytesInAMillisecond);
      committed = now % 100 == 0 ? routed : committed;
      while (!unrouted.isEmpty() && unrouted.element()[0] <= routed) {
        longestWait = Math.max(longestWait, now - unrouted.remove()[1]);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {100, 2_000, 50_000})
  void backfillKeepsTheRouterBusyAndItsQueueShort(int bytesInAMillisecond) {
    run(10_000, bytesInAMillisecond);
    long before = routed;
    run(10_000, bytesInAMillisecond);

    assertThat(routed - before).isGreaterThan(9_000L * bytesInAMillisecond);
    assertThat(longestWait).isLessThan(500);
  }

  @Test
  void followsAServiceThatSlowsDown() {
    run(10_000, 20_000);
    run(5_000, 2_000);
    run(5_000, 2_000);

    assertThat(longestWait).isBetween(1L, 500L);
  }

  @Test
  void writesNothingMoreWhileNothingIsRouted() {
    run(1_000, 0);
    long before = written;
    run(60_000, 0);

    assertThat(written).isEqualTo(before).isBetween(1L, 1L << 20);
  }

  @Test
  void yieldsToAShardThatIsBehindButNotForEver() {
    pace.wrote(new SourcePace.Written(0, 0, 100), 0);

    assertThat(pace.room(partition -> 1, true, 500)).isZero();
    assertThat(pace.room(partition -> 1, true, 1_000)).isPositive();
  }
}
