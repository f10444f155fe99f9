package dev.sheaf.proof.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.proof.check.History;
import dev.sheaf.proof.check.StoredShard;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.worker.internal.slots.HeldJob;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults that must strike at one exact moment, which chance would seldom find. */
class ScenarioTest {
  private final Timeline time = new Timeline(1);
  private final SimulatedCluster cluster =
      new SimulatedCluster(time, new SimulatedCluster.Shape(2, 1, 12, 1 << 20), Bug.NONE);

  @Test
  void orderedJobDoesNotOverlapAWorkerThatWasCutOffAsItStarted() {
    Map<HeldJob, SimulatedWorker> runs = new LinkedHashMap<>();
    List<Long> runningAtStart = new ArrayList<>();
    SimulatedHandler handler =
        (worker, held) -> {
          runningAtStart.add(
              runs.keySet().stream().filter(run -> runs.get(run).isRunning(run)).count());
          runs.put(held, worker);
          if (runs.size() > 1) {
            return new SimulatedHandler.Run(10, Outcome.done(), false);
          }
          worker.isolate(60_000);
          return new SimulatedHandler.Run(60_000, Outcome.done(), false);
        };
    addWorker(handler);
    addWorker(handler);
    time.runFor(5_000);

    enqueue("{'type':'t','order_key':'k','payload':1}");
    enqueue("{'type':'t','order_key':'k','payload':2}");
    time.runFor(25_000);

    assertThat(runningAtStart).containsExactly(0L, 0L, 0L);
  }

  @ParameterizedTest(name = "after {0} ms")
  @ValueSource(ints = {0, 100})
  void jobThatKillsItsWorkerDiesAlone(int killsAfterMs) {
    List<JsonNode> dead = new ArrayList<>();
    cluster.broker.observe(
        record -> {
          if (record.topic().equals(cluster.topics.dead())) {
            dead.add(Json.read(record.value()));
          }
        });
    new Fleet(
        cluster,
        2,
        (worker, held) ->
            History.itemsOf(Json.read(held.job().payload())).contains(13L)
                ? new SimulatedHandler.Run(killsAfterMs, null, true)
                : new SimulatedHandler.Run(300, Outcome.done(), false));

    for (int item = 1; item <= 40; item++) {
      enqueue(
          "{'type':'t','payload':{'ids':["
              + item
              + "]},'batch':{'path':'.ids','limit':4,'bisect':true},'backoff':{'base_ms':100}}");
    }
    time.runFor(600_000);

    assertThat(dead).hasSize(1);
    assertThat(History.itemsOf(dead.get(0).get("payload"))).containsExactly(13L);
    assertThat(dead.get(0).get("stalls").asInt()).isEqualTo(5);
    assertThat(cluster.stored()).allMatch(StoredShard::isDrained);
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void singleSlotRunsABacklogFromEightShardsInExactDeadlineOrder(int seed) {
    Timeline clock = new Timeline(seed);
    SimulatedCluster wide =
        new SimulatedCluster(clock, new SimulatedCluster.Shape(8, 2, 12, 1 << 20), Bug.NONE);
    List<Integer> minutes = new ArrayList<>(IntStream.rangeClosed(1, 200).boxed().toList());
    Collections.shuffle(minutes, new Random(seed));
    for (int n : minutes) {
      String enqueue = "{\"type\":\"t\",\"payload\":%d,\"max_latency\":\"%dm\"}".formatted(n, n);
      wide.broker.produce(wide.topics.enqueue(), 0, enqueue.getBytes(StandardCharsets.UTF_8));
    }
    clock.runFor(5_000);
    List<JobView> ran = new ArrayList<>();
    new SimulatedWorker(
        wide,
        List.of(),
        1,
        WorkerSettings.DEFAULT_TIMEOUT,
        (worker, held) -> {
          ran.add(held.job());
          return new SimulatedHandler.Run(200, Outcome.done(), false);
        });
    clock.runFor(60_000);

    assertThat(ran.stream().map(job -> job.id().shard()).distinct()).hasSize(8);
    assertThat(ran.stream().map(job -> Json.read(job.payload()).asInt())).hasSize(200).isSorted();
  }

  @ParameterizedTest(name = "{0} ms late")
  @ValueSource(ints = {3_500, 20_000})
  void instanceThatReadsLateStillHandsOutJobs(int lateMs) {
    cluster.instances.get(0).clockOffset = lateMs;
    addWorker((worker, held) -> new SimulatedHandler.Run(10, Outcome.done(), false));
    IntStream.range(0, 20).forEach(i -> enqueue("{'type':'t','payload':" + i + "}"));
    time.runFor(15_000);

    assertThat(cluster.hasFoldedAll()).isTrue();
    assertThat(cluster.stored()).allMatch(StoredShard::isDrained);
  }

  @Test
  void idleWorkerGetsAJobWithNoOfferOrGrantInBetween() {
    List<Long> startedAt = new ArrayList<>();
    addWorker(
        (worker, held) -> {
          startedAt.add(time.now());
          return new SimulatedHandler.Run(1, Outcome.done(), false);
        });
    time.runFor(5_000);
    List<Long> waits = new ArrayList<>();
    for (int job = 0; job < 10; job++) {
      long sentAt = time.now();
      enqueue("{'type':'t','payload':" + job + "}");
      time.runFor(1_300);
      waits.add(startedAt.get(job) - sentAt);
    }

    // The first makes its queue known. A hop takes 12 ms.
    assertThat(waits.subList(1, 10))
        .allSatisfy(wait -> assertThat(wait).isLessThanOrEqualTo(waits.get(0) - 2 * 12 + 6));
  }

  private void addWorker(SimulatedHandler handler) {
    new SimulatedWorker(cluster, List.of(), 2, WorkerSettings.DEFAULT_TIMEOUT, handler);
  }

  private void enqueue(String json) {
    cluster.broker.produce(
        cluster.topics.enqueue(), 0, json.replace('\'', '"').getBytes(StandardCharsets.UTF_8));
  }
}
