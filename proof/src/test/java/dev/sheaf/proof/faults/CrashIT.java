package dev.sheaf.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LongSummaryStatistics;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * The short set of faults. {@link Findings#of} checks the whole history and the changelog. The
 * tests share a cluster, because starting one takes as long as a fault does.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class CrashIT {
  private ProcessCluster cluster;
  private ProcessFaults faults;

  @BeforeAll
  void start() throws IOException {
    cluster = new ProcessCluster(Path.of("target", "faults", "crash"), Setup.SHORT);
    faults = new ProcessFaults(cluster);
    cluster.start();
  }

  @AfterAll
  void stop() throws IOException {
    cluster.close();
  }

  @Test
  @Order(1)
  void brokerKilledDuringAcknowledgementsLeavesNoJobInFlightAndStallsNone() throws Exception {
    faults.loseTheBroker(true);

    Findings findings = Findings.of(cluster, faults);

    assertThat(findings.lost()).isZero();
    assertThat(findings.stalls()).isZero();
  }

  /** Two loads in quick succession can leave Kafka with offsets that are pending for ever. */
  @Test
  @Order(2)
  void thatBrokerDidNotLoadTheOffsetsUnderItsFormerSession() throws IOException {
    assertThat(cluster.brokers.get(0).output().lines())
        .filteredOn(line -> line.contains("Scheduling loading of metadata from __consumer_offsets"))
        .isNotEmpty()
        .noneMatch(line -> line.endsWith("with epoch 0"));
  }

  @Test
  @Order(3)
  void killedAndFrozenProcessesLoseNothingAndFoldNothingTwice() throws Exception {
    cluster.load.start();
    // These stall. The next worker's jobs may not: a restored shard forgets which jobs had started.
    faults.killAndFreezeWorkers();
    faults.killWorker();
    try (TickLoad ticks = new TickLoad(cluster)) {
      faults.killInstance(cluster.instance(true), true);
      // The instance that has lost its state must now restore every shard from the changelog.
      faults.freezeInstance(cluster.oldest());
      LongSummaryStatistics lateness = ticks.stop();
      System.out.println("Ticks, and how late they were in ms: " + lateness);
      assertThat(lateness.getMin()).as("no tick is early").isNotNegative();
      assertThat(lateness.getMax()).as("an outage has crossed a tick").isGreaterThan(1_000);
    }

    Findings findings = Findings.of(cluster, faults);

    assertThat(findings.lost()).isZero();
    assertThat(findings.foldedTwice()).isZero();
    assertThat(findings.stalls())
        .as("stalls of the struck workers' jobs")
        .isGreaterThanOrEqualTo(2);
  }
}
