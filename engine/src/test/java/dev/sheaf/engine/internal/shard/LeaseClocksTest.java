package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryCluster;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Status;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeaseClocksTest {
  private final MemoryService service = new MemoryService(1, START, MemoryService.NO_FAILURES);
  private final MemoryCluster cluster = service.cluster;

  @Test
  void renewedLeaseLastsAndAnotherWorkersDisclaimerDoesNotEndIt() {
    service.enqueue(1);
    assertRenewalsOutlastDisclaimers(lease(Result.Signal.RUNNING));
  }

  private void assertRenewalsOutlastDisclaimers(Mail.Leased leased) {
    for (int i = 0; i < 10; i++) {
      cluster.advance(10_000);
      assertThat(job(leased).status()).isEqualTo(Status.IN_FLIGHT);
      cluster.report(leased, Result.Signal.RUNNING);
      cluster.report(leased, Result.Signal.UNCLAIMED);
    }
    assertThat(job(leased).status()).isEqualTo(Status.IN_FLIGHT);
  }

  @Test
  void restartGivesLeasesANewTermAndKeepsPauses() {
    service.enqueue(1);
    Mail.Leased leased = lease(Result.Signal.RUNNING);
    service.setPaused("default", true);
    cluster.advance(14_000);
    cluster.restart();
    cluster.advance(14_000);
    assertThat(job(leased).status()).isEqualTo(Status.IN_FLIGHT);
    cluster.report(leased, Result.Signal.HANDED_BACK);
    assertThat(service.lease()).isNull();
    service.setPaused("default", false);
    assertThat(service.lease().job().times().deadline()).isEqualTo(leased.job().times().deadline());
  }

  @ParameterizedTest
  @CsvSource({"1000, true", "4000, true", "14000, true", "1000, false", "14000, false"})
  void deadWorkersJobIsBackWithin45SecondsOfRunningHoweverOftenThatIsCut(
      long spellMs, boolean restores) {
    service.enqueue(1);
    Mail.Leased leased = lease(Result.Signal.RUNNING);

    long ran = 0;
    while (job(leased).status() == Status.IN_FLIGHT && ran < 200_000) {
      cluster.advance(250);
      ran += 250;
      if (ran % spellMs == 0) {
        cluster.skip(20_000);
        if (restores) {
          cluster.restart();
        }
      }
    }

    assertThat(ran).isBetween(39_000L, 45_000L);
    assertThat(job(leased).stalls()).isEqualTo(1);
  }

  @Test
  void renewalForgivesAStoredSilence() {
    service.enqueue(1);
    Mail.Leased leased = lease(Result.Signal.RUNNING);

    for (int i = 0; i < 10; i++) {
      cluster.advance(12_000);
      cluster.report(leased, Result.Signal.RUNNING);
      cluster.restart();
    }

    assertThat(job(leased).status()).isEqualTo(Status.IN_FLIGHT);
  }

  @ParameterizedTest
  @CsvSource({"RUNNING, 1", "HELD, 0"})
  void lapseAfterARestartIsAStallOnlyIfTheJobHadStarted(Result.Signal signal, int stalls) {
    service.enqueue(1);
    Mail.Leased leased = lease(signal);

    cluster.restart();
    cluster.advance(45_000);

    assertThat(job(leased).status()).isEqualTo(Status.READY);
    assertThat(job(leased).stalls()).isEqualTo(stalls);
  }

  @Test
  void unclaimedDeliveryGetsOneTermAfterARestart() {
    Mail.Leased leased = unclaimedAfterARestart();
    cluster.report(leased, Result.Signal.UNCLAIMED);
    assertLeaseEndsAfterOneTerm(leased);
  }

  @Test
  void unclaimedDeliveryOfAnOrderKeyGetsOneTermAfterAnOutage() {
    service.enqueue(1, "'order_key':'k'");
    Mail.Leased leased = lease(Result.Signal.UNCLAIMED);
    cluster.skip(20_000);
    assertLeaseEndsAfterOneTerm(leased);
  }

  @Test
  void workerThatRenewsKeepsADeliveryThatAnotherCalledUnclaimed() {
    assertRenewalsOutlastDisclaimers(unclaimedAfterARestart());
  }

  private Mail.Leased unclaimedAfterARestart() {
    service.enqueue(1);
    Mail.Leased leased = lease(Result.Signal.HELD);
    cluster.restart();
    cluster.report(leased, Result.Signal.UNCLAIMED);
    return leased;
  }

  private void assertLeaseEndsAfterOneTerm(Mail.Leased leased) {
    cluster.advance(15_000);
    assertThat(job(leased).status()).isEqualTo(Status.IN_FLIGHT);
    cluster.advance(1_000);
    assertThat(job(leased).status()).isEqualTo(Status.READY);
  }

  private JobView job(Mail.Leased leased) {
    return service.job(leased.job().id());
  }

  private Mail.Leased lease(Result.Signal signal) {
    Mail.Leased leased = service.lease();
    cluster.report(leased, signal);
    return leased;
  }
}
