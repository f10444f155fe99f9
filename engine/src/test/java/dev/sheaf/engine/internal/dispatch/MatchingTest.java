package dev.sheaf.engine.internal.dispatch;

import static dev.sheaf.engine.internal.dispatch.Snapshots.backlog;
import static dev.sheaf.engine.internal.dispatch.Snapshots.request;
import static dev.sheaf.engine.internal.dispatch.Snapshots.supply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.stage.RecordingOutlet;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MatchingTest {
  private final Matching matching =
      new Matching(
          new FlowControl(List.of(), new RecordingOutlet(), (shard, queue, held) -> {}, 0));

  @Test
  void earliestDeadlinesOfAllShardsAndQueuesGoFirst() {
    offer(0, supply("a", 10, 50), 0);
    offer(1, supply("a", 20, 30), 0);
    offer(1, supply("b", 40, 60), 0);
    matching.want(worker(1), 4, 0);
    assertThat(shares())
        .containsExactly(
            "worker 1: 1 of a in shard 0",
            "worker 1: 2 of a in shard 1",
            "worker 1: 1 of b in shard 1");
  }

  @Test
  void workerGetsOnlyItsOwnQueues() {
    offer(0, supply("urgent", 10), 0);
    offer(0, supply("mine", 99), 0);
    matching.want(worker(1, "mine", "empty"), 4, 0);
    assertThat(shares()).containsExactly("worker 1: 1 of mine in shard 0");
  }

  @Test
  void workersTakeTurns() {
    offer(0, supply("a", 1, 2, 3), 0);
    matching.want(worker(1), 4, 0);
    matching.want(worker(2), 4, 0);
    assertThat(shares())
        .containsExactly("worker 1: 2 of a in shard 0", "worker 2: 1 of a in shard 0");
  }

  @Test
  void noJobGoesToABufferWhileASlotIsIdle() {
    offer(0, supply("a", 1, 2, 3), 0);
    matching.want(worker(1), 0, 9);
    matching.want(worker(2), 2, 0);
    assertThat(shares())
        .containsExactly("worker 2: 2 of a in shard 0", "worker 1: 1 of a in shard 0");
  }

  @Test
  void jobsAlreadyGrantedNoLongerCompete() {
    offer(0, supply("a", 10, 90), 1);
    offer(1, supply("a", 50), 0);
    offer(2, supply("a", 5), 1);
    matching.want(worker(1), 1, 0);
    assertThat(shares()).containsExactly("worker 1: 1 of a in shard 1");
  }

  @Test
  void deadlinesBetweenTwoMarksAreTakenToBeEvenlySpread() {
    offer(0, backlog("a", 11, 0, 100), 0);
    offer(1, supply("a", 45, 99), 0);
    matching.want(worker(1), 7, 0);
    assertThat(shares())
        .containsExactly("worker 1: 6 of a in shard 0", "worker 1: 1 of a in shard 1");
  }

  @Test
  void largeJobsGoOnlyWhereThereIsRoomAndHoldUpNoOthers() {
    offer(0, supply("a", 50, 60, 70), 0);
    matching.offer(
        new OfferCursor(
            0, "a", new Offer.Ready(Lane.LARGE, supply("a", 1, 2, 3).lanes().get(0).marks()), 0));
    WorkerBook roomy =
        new WorkerBook(
            new WorkRequest(
                new WorkerId(2, 0), "default", 2, List.of(), 4, 1, 1, 0, false, Map.of(), 2, 0));
    roomy.unseen.add(new OpenGrant(1, new ShardBook(1), "b", Lane.LARGE, 1, 0));
    matching.want(worker(1), 2, 0);
    matching.want(roomy, 1, 1);

    assertThat(shares())
        .containsExactly(
            "worker 1: 2 of a in shard 0",
            "worker 2: 1 of a, large, in shard 0",
            "worker 2: 1 of a in shard 0");
  }

  private void offer(int shard, Offer.Supply supply, int granted) {
    matching.offer(new OfferCursor(shard, supply.queue(), supply.lanes().get(0), granted));
  }

  private static WorkerBook worker(int number, String... queues) {
    return new WorkerBook(request(number, 0, Map.of(), queues));
  }

  private List<String> shares() {
    List<String> shares = new ArrayList<>();
    matching
        .shares()
        .forEach(
            (share, jobs) ->
                shares.add(
                    "worker %d: %d of %s in shard %d"
                        .formatted(
                            share.worker().request.mailbox(),
                            jobs.jobs(),
                            share.queue() + (share.lane().isLarge() ? ", large," : ""),
                            share.shard())));
    return shares;
  }
}
