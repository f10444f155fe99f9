package dev.sheaf.engine.internal.dispatch;

import static dev.sheaf.engine.internal.dispatch.Snapshots.QUIET;
import static dev.sheaf.engine.internal.dispatch.Snapshots.backlog;
import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SlotsNeededTest {
  private static final long MINUTE = 60_000;

  private final SlotsNeeded needed = new SlotsNeeded();

  @Test
  void emptyQueueNeedsNoneAndAPatientBacklogOne() {
    assertThat(needed.update(List.of(), START)).isZero();
    assertThat(needed.update(List.of(due(1_000, 60 * MINUTE)), START)).isEqualTo(1);
  }

  @Test
  void backlogNeedsEnoughToFinishByItsDeadlineOnceNewWorkersHaveStarted() {
    needed.record(new Offer.Activity(0, 10, 10 * 500, 0, 0), START);
    assertThat(needed.update(List.of(due(10_000, 45_000 + 250_000)), START)).isEqualTo(20);
  }

  @Test
  void overdueBacklogIsPlannedForHalfAMinuteHoweverLateItIs() {
    List<Offer.Supply> overdue = List.of(due(3_000, 0));
    assertThat(needed.update(overdue, START)).isEqualTo(100);
    assertThat(needed.update(overdue, START + 5 * MINUTE)).isEqualTo(100);
  }

  @Test
  void steadyArrivalsNeedTheirRateTimesTheJobTime() {
    for (long at = 0; at < MINUTE; at += 1_000) {
      needed.record(new Offer.Activity(10, 10, 10 * 450, 0, 0), START + at);
    }
    assertThat(needed.update(List.of(), START + MINUTE)).isEqualTo(5);
  }

  @Test
  void oneBurstDoesNotCountAsARate() {
    needed.record(new Offer.Activity(100_000, 0, 0, 0, 0), START);
    assertThat(needed.update(List.of(), START + 20_000)).isZero();
  }

  @Test
  void slotsOnLongJobsOfEveryShardStayNeeded() {
    Offer.Supply running = new Offer.Supply("q", false, List.of(), 5, QUIET, 0, null);
    assertThat(needed.update(List.of(running, running), START)).isEqualTo(10);
  }

  @Test
  void peakHoldsForAMinute() {
    needed.update(List.of(due(3_000, 0)), START);
    assertThat(needed.update(List.of(), START + MINUTE)).isEqualTo(100);
    assertThat(needed.update(List.of(), START + MINUTE + 1)).isZero();
  }

  @Test
  void pauseEndsTheNeedAtOnce() {
    needed.update(List.of(due(3_000, 0)), START);
    assertThat(
            needed.update(
                List.of(new Offer.Supply("q", true, List.of(), 0, QUIET, 0, null)), START))
        .isZero();
  }

  private static Offer.Supply due(int jobs, long inMs) {
    return backlog("q", jobs, START + inMs, START + inMs);
  }
}
