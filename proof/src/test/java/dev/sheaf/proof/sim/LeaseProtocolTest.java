package dev.sheaf.proof.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * How well work requests, offers and grants feed workers, in simulated time. Prints what it
 * measures.
 */
class LeaseProtocolTest {
  private static final int SLOTS = 8;
  private static final long MINUTE = 60_000;

  static Stream<Object[]> backlogs() {
    return Stream.of(12, 100)
        .flatMap(
            hop ->
                Stream.of(5, 100, 10_000)
                    .flatMap(
                        job -> Stream.of(false, true).map(hot -> new Object[] {hop, job, hot})));
  }

  @ParameterizedTest(name = "hops of {0} ms, jobs of {1} ms, one key: {2}")
  @MethodSource("backlogs")
  void backlogKeepsSlotsBusy(int hopMs, int jobMs, boolean oneKey) {
    long warmUpMs = 4_000 + jobMs;
    long measuredMs = 3_000 + 30L * jobMs;
    Trial trial = new Trial(hopMs, jobMs);
    int jobs = (int) (SLOTS * (warmUpMs + measuredMs) / jobMs) + 100;
    if (oneKey) {
      trial.enqueueOnOneKey(jobs);
    } else {
      trial.enqueue(jobs, 10 * MINUTE, 10 * MINUTE);
    }
    trial.addWorker(SLOTS / 2);
    trial.addWorker(SLOTS / 2);

    double busy = 100.0 * trial.measureBusyMs(warmUpMs, measuredMs) / (SLOTS * measuredMs);

    System.out.printf(
        "hops of %d ms, jobs of %d ms, %s: slots %.1f%% busy%n",
        hopMs, jobMs, oneKey ? "one key" : "all shards", busy);
    assertThat(busy).isBetween(90.0, 100.0);
  }

  @ParameterizedTest(name = "hops of {0} ms")
  @ValueSource(ints = {12, 100})
  void burstsMissFewDeadlines(int hopMs) {
    double missed = missedInBursts(hopMs, true);
    double missedInTurn = missedInBursts(hopMs, false);

    System.out.printf(
        "hops of %d ms, bursts: %.2f%% of deadlines missed, and %.1f%% with one latency for all%n",
        hopMs, missed, missedInTurn);
    assertThat(missed).isLessThanOrEqualTo(1);
    assertThat(missedInTurn).isGreaterThan(10);
  }

  @Test
  void scalerFinishesABurstOnTimeAndScalesDown() {
    Trial trial = new Trial(12, 500);
    Scaler scaler = new Scaler(trial);
    trial.time.runFor(MINUTE);
    assertThat(scaler.peak).isZero();

    trial.enqueue(10_000, 5 * MINUTE, 5 * MINUTE);
    long seconds = 0;
    while (seconds < 900 && (trial.started < 10_000 || scaler.size() > 0)) {
      trial.time.runFor(1_000);
      seconds++;
    }

    System.out.printf(
        "scaler: %d of %d jobs late, at most %d slots where 17 for 5 minutes would do, none after %d s%n",
        trial.late, trial.started, scaler.peak * Scaler.SLOTS_EACH, seconds);
    assertThat(trial.started).isEqualTo(10_000);
    assertThat(trial.late).isZero();
    assertThat(scaler.peak * Scaler.SLOTS_EACH).isLessThanOrEqualTo(3 * 17);
    assertThat(scaler.size()).isZero();
  }

  @Test
  void slotsThatAreBusyWithAPatientBacklogAreNotAllNeeded() {
    Trial trial = new Trial(12, 1_000);
    trial.enqueue(1_000, 60 * MINUTE, 60 * MINUTE);
    trial.addWorker(32);
    trial.time.runFor(15_000);

    assertThat(trial.started).isBetween(300L, 999L);
    assertThat(trial.cluster.slotsNeeded(Trial.QUEUE)).isEqualTo(1);
  }

  @Test
  void slotsOnLongJobsStayNeeded() {
    Trial trial = new Trial(12, 20 * MINUTE);
    trial.enqueue(5, 60 * MINUTE, 60 * MINUTE);
    trial.addWorker(32);
    trial.time.runFor(3 * MINUTE);

    assertThat(trial.cluster.slotsNeeded(Trial.QUEUE)).isEqualTo(5);
  }

  @Test
  void slotsNeededStaysFiniteWhenEverythingIsOverdue() {
    Trial trial = new Trial(12, 500);
    trial.enqueue(10_000, 0, 0);
    trial.time.runFor(MINUTE);
    long early = trial.cluster.slotsNeeded(Trial.QUEUE);
    trial.time.runFor(4 * MINUTE);

    System.out.printf("10,000 overdue jobs and no worker: %d slots needed%n", early);
    assertThat(trial.cluster.slotsNeeded(Trial.QUEUE)).isEqualTo(early).isBetween(1L, 500L);
  }

  /**
   * A fifth of the time brings 1.8 times capacity, and the mean is 0.9. Of the jobs, 20% must start
   * within 1 s, 30% within 10 s, and the rest within 10 minutes.
   */
  private static double missedInBursts(int hopMs, boolean tellLatencies) {
    Trial trial = new Trial(hopMs, 100);
    trial.addWorker(SLOTS / 2);
    trial.addWorker(SLOTS / 2);
    trial.time.runFor(5_000);
    long jobs = 0;
    for (long at = 0; at < MINUTE; at += 5) {
      double load = at >= 12_000 && at < 24_000 ? 1.8 : 0.675;
      if (trial.time.chance(load * SLOTS * 5 / 100)) {
        long latency =
            trial.time.chance(0.5) ? 10 * MINUTE : trial.time.chance(0.4) ? 1_000 : 10_000;
        trial.enqueue(1, tellLatencies ? latency : 10 * MINUTE, latency);
        jobs++;
      }
      trial.time.runFor(5);
    }
    trial.time.runFor(MINUTE);
    assertThat(trial.started).isEqualTo(jobs);
    return 100.0 * trial.late / jobs;
  }
}
