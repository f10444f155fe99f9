package dev.sheaf.engine.internal.dispatch;

import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StandingGrantsTest extends DispatcherRig {
  private static final WorkerId WORKER = new WorkerId(7, 0);

  @BeforeEach
  void queueHasJustHadAJob() {
    offer(0, 1, null);
    offer(1, 0, null);
  }

  @Test
  void idleWorkersTakeTurnsOnceTheQueueIsQuiet() {
    ask(WORKER, 4, 4, 9);
    ask(new WorkerId(8, 0), 4, 4, 9);

    assertThat(run(10)).isEmpty();
    assertThat(run(10)).containsExactly("1 at shard 0 for 7", "1 at shard 1 for 8");
    assertThat(run(900)).isEmpty();
    assertThat(run(200)).containsExactly("1 at shard 0 for 7", "1 at shard 1 for 8");
  }

  @Test
  void workerGetsNoMoreThanItWantsAhead() {
    ask(WORKER, 4, 4, 1);

    assertThat(run(100)).containsExactly("1 at shard 0 for 7");
  }

  @Test
  void workerThatIsBusyOrOfRelease010GetsNone() {
    ask(WORKER, 4, 0, 9);
    ask(new WorkerId(8, 0, 1), 4, 4, 9);

    assertThat(run(100)).isEmpty();
  }

  @Test
  void shardThatMayHaveUsedItsGrantGetsAnotherOnceTheWorkerShowsThatItLives() {
    stand();
    offer(1, 1, null);
    assertThat(run(100)).isEmpty();
    ask(WORKER, 4, 4, 9);

    assertThat(run(20)).containsExactly("1 at shard 1 for 7");
  }

  @Test
  void workerThatHasGoneSilentDrawsNoMoreJobs() {
    stand();
    ask(new WorkerId(8, 0), 4, 4, 9);

    for (int job = 0; job < 3; job++) {
      offer(1, 1, null);
      ask(new WorkerId(8, 0), 4, 4, 9);
      assertThat(run(20)).containsExactly("1 at shard 1 for 8");
    }
  }

  @Test
  void renewalSharesThemWithAWorkerThatCameLater() {
    stand();
    ask(new WorkerId(8, 0), 4, 4, 9);

    assertThat(run(1_100)).containsExactly("1 at shard 0 for 8", "1 at shard 1 for 7");
  }

  @Test
  void goodbyeWithdrawsThemAtOnce() {
    stand();
    ask(WORKER, 0, 0, 0);

    assertThat(run(10)).containsExactly("0 at shard 0 for 7", "0 at shard 1 for 7");
  }

  @Test
  void workerThatGetsBusyLosesThem() {
    stand();
    ask(WORKER, 4, 0, 9);

    assertThat(run(10)).containsExactly("0 at shard 0 for 7", "0 at shard 1 for 7");
  }

  @Test
  void throttleInOneShardWithdrawsThemEverywhere() {
    stand();
    offer(0, 0, new Offer.Restraints(5_000, 0, 0, false));

    assertThat(run(10)).containsExactly("0 at shard 0 for 7", "0 at shard 1 for 7");
    assertThat(run(2_000)).isEmpty();
  }

  @Test
  void queueWithNoJobForAMinuteCostsNothing() {
    for (int second = 0; second < 65; second++) {
      ask(WORKER, 4, 4, 9);
      assertThat(run(1_000).isEmpty())
          .as("second %d", second)
          .isEqualTo(second > 61 || second == 60);
    }
  }

  private void stand() {
    ask(WORKER, 4, 4, 9);
    assertThat(run(20)).hasSize(2);
  }

  private void offer(int shard, int arrivals, Offer.Restraints restraints) {
    Offer.Activity activity = new Offer.Activity(arrivals, 0, 0, arrivals, arrivals);
    Offer.Supply supply = new Offer.Supply("q", false, List.of(), 0, activity, 0, restraints);
    receive(
        TOPICS.offers(), new Offer(shard, 0, List.of(supply), Offer.Intake.PROMPT, 0, 0).encode());
  }

  private void ask(WorkerId worker, int slots, int idle, int ahead) {
    WorkRequest request =
        new WorkRequest(
            worker, "default", 0, List.of(), slots, idle, ahead, 0, false, Map.of(), 0, 0);
    receive(TOPICS.leases(), request.encode());
  }

  @Override
  String describe(Grant grant, int shard) {
    assertThat(grant.id()).isEqualTo(Mail.STANDING);
    return "%d at shard %d for %d".formatted(grant.count(), shard, grant.worker().process());
  }
}
