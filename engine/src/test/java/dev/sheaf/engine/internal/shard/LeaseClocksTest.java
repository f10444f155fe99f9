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
    Mail.Leased leased = lease(Result.Signal.RUNNING);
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
