package dev.sheaf.proof.input;

import static dev.sheaf.proof.input.OneShard.START;
import static dev.sheaf.proof.input.OneShard.TOPICS;
import static dev.sheaf.proof.input.OneShard.utf8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.internal.query.AsideQueries;
import dev.sheaf.client.internal.query.ConflictException;
import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.InfrastructureException;
import dev.sheaf.proof.check.StoredShard;
import dev.sheaf.protocol.internal.wire.AsideView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.testkit.internal.memory.MemoryChannel;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One shard, and steps that throw or cost too much. */
class ShardFaultsTest {
  private final Set<String> broken = new HashSet<>();
  private final List<Events.Seal> seals = new ArrayList<>();
  private RuntimeException failure = new IllegalStateException("a bug");

  private final Events events =
      new Events() {
        @Override
        public void enqueued(String queue, Intake intake) {
          strike("enqueue " + queue);
        }

        @Override
        public void leased(String queue, long waitedMs, boolean late) {
          strike("lease " + queue);
        }

        @Override
        public void ended(String queue, Ending ending) {
          strike("end " + queue);
        }

        @Override
        public void sealed(String queue, Seal reason, int items) {
          seals.add(reason);
        }
      };
  private final OneShard service = new OneShard(START, events);
  private final AsideQueries aside = new AsideQueries(new MemoryChannel(service.cluster));

  @Test
  void enqueueThatThrowsIsSetAsideAloneAndFoldedOnceByItsReplay() {
    broken.add("enqueue bad");
    service.cluster.produce(
        TOPICS.enqueue(),
        0,
        utf8(
            IntStream.range(0, 1_000)
                .mapToObj(i -> item(i == 613 ? "bad" : "good", i))
                .collect(Collectors.joining(",", "[", "]"))),
        null);

    assertThat(service.queries.queues().join())
        .singleElement()
        .satisfies(queue -> assertThat(queue.items(Status.READY)).isEqualTo(999));
    AsideView kept = aside.all().findAny().orElseThrow();
    assertThat(kept.error()).contains("a bug");
    assertThatThrownBy(() -> aside.replay(kept.id())).isInstanceOf(ConflictException.class);
    new StoredShard(0, service.cluster.stores().get(0).entries()).check();

    broken.clear();
    service.cluster.restart();
    assertThat(aside.replay(kept.id())).isTrue();
    assertThat(aside.replay(kept.id())).isFalse();
    assertThat(service.lease("bad").job().payload()).asString().isEqualTo("[613]");
    assertThat(aside.all()).isEmpty();
  }

  @Test
  void resultThatThrowsIsKeptAndCompletesItsJobWhenReplayed() {
    service.accept(item("bad", 1));
    broken.add("end bad");
    service.cluster.report(service.lease("bad"), Outcome.done());
    assertThat(service.queries.count(JobFilter.ALL).join()).isEqualTo(1);

    broken.clear();
    aside.all().toList().forEach(kept -> aside.replay(kept.id()));
    assertThat(service.queries.count(JobFilter.ALL).join()).isZero();
  }

  @Test
  void jobThatMakesAGrantThrowIsPutOffAtNoCost() {
    JobId id = service.accept(item("bad", 1)).job().id();
    broken.add("lease bad");
    Grant grant = new Grant(1, new WorkerId(1, 0), "default", 0, false, "bad", 1, 0);
    service.cluster.produce(TOPICS.grants(), 0, grant.encode(), null);
    service.cluster.drain(TOPICS.batches("default"));

    assertThat(service.queries.get(id).join().orElseThrow().status()).isEqualTo(Status.SCHEDULED);
    broken.clear();
    service.cluster.advance(60_000);
    assertThat(service.lease("bad").job().attempts()).isZero();
  }

  @Test
  void messageWithAWrongBodyIsKeptAndGarbageIsNot() {
    service.cluster.produce(TOPICS.routed(), 0, utf8("garbage of some length"), null);
    assertThat(aside.all()).isEmpty();

    service.cluster.produce(TOPICS.routed(), 0, Frame.end(Frame.ROUTED.begin().number(1)), null);
    assertThat(aside.all()).hasSize(1);
  }

  @Test
  void failingDiskStopsTheShardAndSetsNothingAside() {
    failure = new InfrastructureException(new IllegalStateException("no space"));
    broken.add("enqueue q");
    assertThatThrownBy(() -> service.accept(item("q", 1))).isSameAs(failure);

    service.cluster.restart();
    assertThat(aside.all()).isEmpty();
  }

  @Test
  void batchesThatCostTooMuchToReadBackAreSealedWithNothingLost() {
    String ids = IntStream.range(0, 50_000).boxed().toList().toString();
    String dedup =
        "{\"type\":\"t\",\"payload\":%s,\"batch\":{\"key\":\"k%d\",\"limit\":100000,\"dedup\":true}}";
    IntStream.range(0, 100).forEach(key -> service.accept(dedup.formatted(ids, key)));
    service.produce(
        utf8(
            IntStream.range(0, 100)
                .mapToObj(key -> dedup.formatted("[-1]", key))
                .collect(Collectors.joining(",", "[", "]"))));

    assertThat(seals).isNotEmpty().hasSizeLessThan(100).containsOnly(Events.Seal.COST);
    assertThat(service.queries.queues().join().get(0).items(Status.READY)).isEqualTo(100 * 50_001);
  }

  @Test
  void queueIsLateWhileAnOrderKeyHoldsAnOverdueJob() {
    service.accept(
        "{\"type\":\"t\",\"payload\":1,\"order_key\":\"k\",\"backoff\":{\"base_ms\":60000}}");
    service.accept("{\"type\":\"t\",\"payload\":2,\"order_key\":\"k\",\"max_latency\":\"1s\"}");
    service.cluster.report(service.lease("default"), Outcome.failed(Failure.of("no")));
    service.cluster.advance(5_000);

    QueueView queue = service.queries.queues().join().get(0);
    assertThat(queue.overdueMs(START + 5_000)).isEqualTo(4_000);
    assertThat(queue.isLateByOrderKey(START + 5_000)).isTrue();
    assertThat(service.lease("default")).as("nothing to ask slots for").isNull();
  }

  private void strike(String step) {
    if (broken.contains(step)) {
      throw failure;
    }
  }

  private static String item(String queue, int item) {
    return "{\"type\":\"t\",\"queue\":\"%s\",\"payload\":[%d],\"batch\":{\"limit\":100}}"
        .formatted(queue, item);
  }
}
