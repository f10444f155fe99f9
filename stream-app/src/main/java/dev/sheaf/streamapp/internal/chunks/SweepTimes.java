package dev.sheaf.streamapp.internal.chunks;

import dev.sheaf.protocol.internal.enqueue.Limits;
import java.time.Duration;

/**
 * The waits on the way to removing an orphan.
 *
 * @param orphanAge how far folding must be past a chunk's timestamp
 * @param sweepEvery the pause between two sweeps
 * @param progressEvery the pause between two looks at how far folding is
 * @param progressSlack what is taken off that time, to be safe
 */
public record SweepTimes(
    Duration orphanAge, Duration sweepEvery, Duration progressEvery, Duration progressSlack) {
  /**
   * For tests only: a system property with the {@code orphanAge} in milliseconds, which shortens
   * the other waits too. An enqueue that comes later than that after a chunk may lose its payload.
   */
  public static final String TEST_PROPERTY = "sheaf.test.orphanAgeMs";

  /**
   * The router goes by the {@code written_at} that a producer claims. Twice the grace keeps a
   * payload safe where that is up to an hour late, as from a fast clock or the time of the last
   * chunk.
   */
  private static final SweepTimes USUAL =
      new SweepTimes(
          Duration.ofMillis(2 * Limits.CHUNK_GRACE_MS),
          Duration.ofMinutes(1),
          Duration.ofSeconds(5),
          Duration.ofMinutes(1));

  public static SweepTimes ofThisProcess() {
    Long age = Long.getLong(TEST_PROPERTY);
    Duration brief = Duration.ofMillis(500);
    return age == null ? USUAL : new SweepTimes(Duration.ofMillis(age), brief, brief, brief);
  }
}
