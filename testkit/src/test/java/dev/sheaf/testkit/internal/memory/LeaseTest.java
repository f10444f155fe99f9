package dev.sheaf.testkit.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Batching;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobStatus;
import dev.sheaf.client.SheafClient;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.worker.internal.slots.Slots;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a shard does when workers go quiet, which no handler in the test kit can. */
class LeaseTest {
  private final MemoryCluster cluster =
      new MemoryCluster(1, Set.of(), Events.IGNORED, 1_800_000_000_000L);
  private final SheafClient client = new MemoryChannel(cluster).client();

  private Job job(Mail.Leased leased) {
    return client.job(leased.job().id().toString()).orElseThrow();
  }

  private Mail.Leased lease(Result.Signal signal) {
    Mail.Leased leased = cluster.lease(List.of());
    cluster.report(leased, signal);
    return leased;
  }

  @Test
  void fifthStallKillsAStartedJobAndSparesTheOneWaitingBesideIt() {
    client.enqueue(Enqueue.of("killer", 1).retryLimit(0));
    client.enqueue(Enqueue.of("bystander", 1).retryLimit(0));
    for (int stall = 1; stall <= 5; stall++) {
      Mail.Leased killer = lease(Result.Signal.RUNNING);
      Mail.Leased bystander = lease(Result.Signal.HELD);
      assertThat(List.of(killer.suspect(), bystander.suspect())).containsOnly(stall > 1);
      cluster.advance(15_000);
      assertThat(job(killer).status()).isEqualTo(JobStatus.IN_FLIGHT);
      cluster.advance(1_000);
      cluster.report(killer, Outcome.done());
      assertThat(job(killer).status()).isEqualTo(stall < 5 ? JobStatus.READY : JobStatus.DEAD);
      assertThat(job(bystander).status()).isEqualTo(JobStatus.READY);
      assertThat(client.errors(job(bystander).id())).isEmpty();
    }
  }

  @Test
  void renewedLeaseLastsAndAnotherWorkersDisclaimerDoesNotEndIt() {
    client.enqueue(Enqueue.of("t", 1));
    assertRenewalsOutlastDisclaimers(lease(Result.Signal.RUNNING));
  }

  private void assertRenewalsOutlastDisclaimers(Mail.Leased leased) {
    for (int i = 0; i < 10; i++) {
      cluster.advance(10_000);
      assertThat(job(leased).status()).isEqualTo(JobStatus.IN_FLIGHT);
      cluster.report(leased, Result.Signal.RUNNING);
      cluster.report(leased, Result.Signal.UNCLAIMED);
    }
    assertThat(job(leased).status()).isEqualTo(JobStatus.IN_FLIGHT);
  }

  @Test
  void restartGivesLeasesANewTermAndKeepsPauses() {
    client.enqueue(Enqueue.of("t", 1));
    Mail.Leased leased = lease(Result.Signal.RUNNING);
    client.pause("default");
    cluster.advance(14_000);
    cluster.restart();
    cluster.advance(14_000);
    assertThat(job(leased).status()).isEqualTo(JobStatus.IN_FLIGHT);
    cluster.report(leased, Result.Signal.HANDED_BACK);
    assertThat(cluster.lease(List.of())).isNull();
    client.resume("default");
    assertThat(cluster.lease(List.of()).job().times().deadline())
        .isEqualTo(leased.job().times().deadline());
  }

  @Test
  void unclaimedDeliveryGetsOneTermAfterARestart() {
    Mail.Leased leased = unclaimedAfterARestart();
    cluster.report(leased, Result.Signal.UNCLAIMED);
    assertLeaseEndsAfterOneTerm(leased);
  }

  @Test
  void unclaimedDeliveryOfAnOrderKeyGetsOneTermAfterAnOutage() {
    client.enqueue(Enqueue.of("t", 1).orderKey("k"));
    Mail.Leased leased = lease(Result.Signal.UNCLAIMED);
    cluster.skip(20_000);
    assertLeaseEndsAfterOneTerm(leased);
  }

  @Test
  void workerThatRenewsKeepsADeliveryThatAnotherCalledUnclaimed() {
    assertRenewalsOutlastDisclaimers(unclaimedAfterARestart());
  }

  private Mail.Leased unclaimedAfterARestart() {
    client.enqueue(Enqueue.of("t", 1));
    Mail.Leased leased = lease(Result.Signal.RUNNING);
    cluster.restart();
    cluster.report(leased, Result.Signal.UNCLAIMED);
    return leased;
  }

  private void assertLeaseEndsAfterOneTerm(Mail.Leased leased) {
    cluster.advance(15_000);
    assertThat(job(leased).status()).isEqualTo(JobStatus.IN_FLIGHT);
    cluster.advance(1_000);
    assertThat(job(leased).status()).isEqualTo(JobStatus.READY);
  }

  @Test
  void stallSplitsABatchWithBisect() {
    client.enqueue(Enqueue.of("t", List.of(1, 2, 3)).batch(Batching.list(".", 9).bisect()));
    lease(Result.Signal.RUNNING);
    cluster.advance(31_000);
    assertThat(
            Stream.generate(() -> cluster.lease(List.of()))
                .limit(2)
                .map(half -> job(half).payload().toString()))
        .containsExactly("[1,2]", "[3]");
  }

  @Test
  void firstOfAnOrderKeyKeepsTheUrgencyOfThoseBehindItInAWorkersBuffer() {
    client.enqueue(Enqueue.of("other", 1).maxLatency(Duration.ofMinutes(1)));
    client.enqueue(Enqueue.of("first", 1).orderKey("k").maxLatency(Duration.ofHours(1)));
    client.enqueue(Enqueue.of("urgent", 1).orderKey("k").maxLatency(Duration.ZERO));
    WorkerId worker = new WorkerId(1, 0);
    Slots slots =
        new Slots(
            worker, new WorkerSettings("p", List.of(), 1, Duration.ofHours(1), Duration.ZERO, 9));
    slots.receive(
        new Mail.Delivery(
            worker, 0, 1, 0, List.of(cluster.lease(List.of()), cluster.lease(List.of()))),
        0);
    assertThat(slots.next(0).job().policy().type()).isEqualTo("first");
  }
}
