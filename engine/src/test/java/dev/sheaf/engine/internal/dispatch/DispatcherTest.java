package dev.sheaf.engine.internal.dispatch;

import static dev.sheaf.engine.internal.dispatch.Snapshots.request;
import static dev.sheaf.engine.internal.dispatch.Snapshots.supply;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DispatcherTest extends DispatcherRig {
  @Test
  void idleSlotsGetTheEarliestDeadlinesInTheWorkersMailbox() {
    offer(0, 0, 10, 40);
    offer(1, 0, 20, 30);
    ask(7, 3, Map.of());
    assertThat(run(10)).containsExactly("1 from shard 0 to 7", "2 from shard 1 to 7");
  }

  @Test
  void grantHasTheBytesThatItsWorkerAllows() {
    offer(0, 0, 10);
    offer(1, 0, 20);
    WorkRequest request =
        new WorkRequest(
            new WorkerId(7, 0), "default", 0, List.of(), 1, 1, 0, 0, false, Map.of(), 0, 512);
    receive(TOPICS.leases(), request.encode());
    run(10);

    assertThat(outlet.sentTo(TOPICS.grants()))
        .map(sent -> Grant.decode(sent.value()).jobBytes())
        .containsExactly(512);
  }

  @Test
  void newDispatcherWaitsTwoSecondsForAShardThatHasNotOffered() {
    offer(0, 0, 10);
    ask(7, 1, Map.of());
    assertThat(run(1_990)).isEmpty();
    assertThat(run(110)).containsExactly("1 from shard 0 to 7");
  }

  @Test
  void grantCountsAgainstASlotUntilItsWorkerHasSeenTheDelivery() {
    long grant = grantOneFromShardZero();
    offer(0, grant, 20);
    ask(7, 1, Map.of());
    assertThat(run(10)).isEmpty();
    ask(7, 1, Map.of(0, grant));
    assertThat(run(10)).containsExactly("1 from shard 0 to 7");
  }

  @Test
  void grantedJobIsNotGrantedAgainWhileItsShardStillOffersIt() {
    grantOneFromShardZero();
    offer(0, 0, 10);
    ask(8, 1, Map.of());
    assertThat(run(10)).containsExactly("1 from shard 1 to 8");
  }

  @Test
  void slotGoesToAnotherShardWhenTheFirstDoesNotAnswer() {
    grantOneFromShardZero();
    assertThat(run(250)).isEmpty();
    assertThat(run(100)).containsExactly("1 from shard 1 to 7");
  }

  @Test
  void dispatchersOwnStallDoesNotCountAgainstAShard() {
    grantOneFromShardZero();
    now += 1_000;
    assertThat(run(100)).isEmpty();
  }

  @Test
  void workRequestIsIgnoredWhenThreeSecondsOld() {
    ask(7, 1, Map.of());
    run(3_010);
    offer(0, 0, 10);
    assertThat(run(100)).isEmpty();
  }

  @Test
  void offerIsIgnoredWhenThreeSecondsOld() {
    offer(0, 0, 10);
    run(3_010);
    ask(7, 1, Map.of());
    assertThat(run(100)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {3_500, 20_000})
  void jobsAreGrantedEvenIfEveryMessageIsReadLate(int delayMs) {
    lateMs = delayMs;
    List<String> grants = new ArrayList<>();
    for (int second = 0; second < 4; second++) {
      offer(0, 0, 10);
      ask(7, 1, Map.of());
      grants.addAll(run(1_000));
    }
    assertThat(grants).containsExactly("1 from shard 0 to 7");
  }

  @Test
  void figuresCountTheWorkersOfEachPoolAndQueue() {
    offer(0, 0, 10);
    ask(7, 0, Map.of());
    receive(TOPICS.leases(), request(8, 0, Map.of(), "other").encode());
    run(10);
    assertThat(dispatcher.figures())
        .isEqualTo(
            new Dispatcher.Figures(
                Map.of("default", new Dispatcher.Pool(2, 8)), Map.of("q", 1L), Map.of("q", 1L)));
  }

  /** Leaves a less urgent job in shard 1, and returns the grant's id. */
  private long grantOneFromShardZero() {
    offer(0, 0, 10);
    offer(1, 0, 99);
    ask(7, 1, Map.of());
    assertThat(run(10)).containsExactly("1 from shard 0 to 7");
    return Grant.decode(outlet.sentTo(TOPICS.grants()).get(0).value()).id();
  }

  private void offer(int shard, long lastGrant, long... deadlines) {
    Offer offer =
        new Offer(shard, lastGrant, List.of(supply("q", deadlines)), Offer.Intake.PROMPT, 0, 0);
    receive(TOPICS.offers(), offer.encode());
  }

  private void ask(int worker, int idle, Map<Integer, Long> seenGrants) {
    receive(TOPICS.leases(), request(worker, idle, seenGrants).encode());
  }

  @Override
  String describe(Grant grant, int shard) {
    return grant.count() + " from shard " + shard + " to " + grant.mailbox();
  }
}
