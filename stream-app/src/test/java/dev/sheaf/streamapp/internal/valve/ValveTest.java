package dev.sheaf.streamapp.internal.valve;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class ValveTest {
  private static final long MS = 1_000_000;

  private final Valve valve = new Valve(0);
  private final Map<TopicPartition, Integer> waiting = new HashMap<>();
  private final Map<TopicPartition, Inlet> inlets = new HashMap<>();
  private final Map<TopicPartition, Long> costs = new HashMap<>();
  private long now;

  @Test
  void controlRecordsNeverWaitForABacklog() {
    TopicPartition routed = add("routed", Inlet.Kind.ROUTED, 1_000_000, 5 * MS);
    TopicPartition grants = add("grants", Inlet.Kind.CONTROL, 0, MS / 10);
    for (int i = 0; i < 20; i++) {
      waiting.put(grants, 30);
      Map<TopicPartition, Integer> portions = lap(false);
      assertThat(portions.get(grants)).isEqualTo(30);
      assertThat(portions.get(routed)).isBetween(1, i < 5 ? 16 : 2);
    }
    assertThat(valve.hasLeftOver()).isTrue();
  }

  @Test
  void trickleOfEnqueuesGathersUnlessASenderWaitsOrTheyAreMany() {
    TopicPartition enqueue = add("enqueue", Inlet.Kind.ENQUEUE, 0, MS / 100);
    for (int i = 0; i < 20; i++) {
      now += 100 * MS;
      waiting.put(enqueue, 1);
      assertThat(lap(false)).as("a lone one").containsKey(enqueue);
    }
    long start = now + 100 * MS;
    assertThat(valve.portions(Map.of(enqueue, 9), false, false, start)).containsKey(enqueue);

    assertThat(valve.portions(Map.of(enqueue, 9), false, false, start + 24 * MS)).isEmpty();
    assertThat(valve.hasLeftOver()).isFalse();
    assertThat(valve.portions(Map.of(enqueue, 9), false, false, start + 25 * MS)).isNotEmpty();
    assertThat(valve.portions(Map.of(enqueue, 9), true, false, start + 26 * MS)).isNotEmpty();
    assertThat(valve.portions(Map.of(enqueue, 200), false, false, start + 27 * MS)).isNotEmpty();
  }

  @Test
  void fetchWithNoRecordsGoesThroughAndDoesNotProlongGathering() {
    TopicPartition enqueue = add("enqueue", Inlet.Kind.ENQUEUE, 0, MS / 100);
    assertThat(valve.portions(Map.of(enqueue, 9), false, false, 100 * MS)).containsKey(enqueue);

    assertThat(valve.portions(Map.of(enqueue, 0), false, false, 120 * MS))
        .containsEntry(enqueue, 0);
    assertThat(valve.portions(Map.of(enqueue, 1), false, false, 125 * MS))
        .containsEntry(enqueue, 1);
  }

  @Test
  void costlyPartitionsTakeTurnsAndAQuietOneGoesFirst() {
    List<TopicPartition> busy =
        IntStream.range(0, 8)
            .mapToObj(i -> add("routed" + i, Inlet.Kind.ROUTED, 1_000, 50 * MS))
            .toList();
    TopicPartition quiet = add("quiet", Inlet.Kind.ROUTED, 0, MS);
    lap(false);
    List<TopicPartition> served = new ArrayList<>();
    busy.forEach(unused -> served.addAll(lap(false).keySet()));
    assertThat(served).containsExactlyInAnyOrderElementsOf(busy);

    waiting.put(quiet, 1);
    assertThat(lap(false)).containsKey(quiet);
  }

  @Test
  void recordsOfAStageThatIsNotThereOrNotReadyAreHeld() {
    TopicPartition starting = new TopicPartition("starting", 0);
    valve.add(starting, new Inlet(Inlet.Kind.CONTROL, () -> false));

    assertThat(
            valve.portions(
                Map.of(starting, 1, new TopicPartition("unknown", 0), 1), false, false, 0))
        .isEmpty();
    assertThat(valve.hasLeftOver()).isFalse();
  }

  @Test
  void routersTakeAllOfAFreeThreadAndNearlyStopForAShardThatIsBehind() {
    TopicPartition enqueue = add("enqueue", Inlet.Kind.ENQUEUE, Integer.MAX_VALUE, MS / 100);
    assertThat(shareOfTime(enqueue, false, 200)).as("at first").isLessThan(0.25);
    shareOfTime(enqueue, false, 2_000);
    assertThat(shareOfTime(enqueue, false, 1_000)).isGreaterThan(0.9);

    shareOfTime(enqueue, true, 2_000);
    assertThat(shareOfTime(enqueue, true, 1_000)).isBetween(0.01, 0.03);
  }

  private double shareOfTime(TopicPartition partition, boolean behind, long millis) {
    long began = now;
    int before = waiting.get(partition);
    while (now - began < millis * MS) {
      lap(behind);
    }
    return (double) (before - waiting.get(partition)) * costs.get(partition) / (now - began);
  }

  private TopicPartition add(String topic, Inlet.Kind kind, int records, long nanosEach) {
    TopicPartition partition = new TopicPartition(topic, 0);
    inlets.put(partition, new Inlet(kind, () -> true));
    valve.add(partition, inlets.get(partition));
    costs.put(partition, nanosEach);
    waiting.put(partition, records);
    return partition;
  }

  private Map<TopicPartition, Integer> lap(boolean behind) {
    now += MS / 10;
    waiting.values().removeIf(count -> count == 0);
    Map<TopicPartition, Integer> portions = valve.portions(waiting, false, behind, now);
    portions.forEach(
        (partition, count) -> {
          waiting.merge(partition, -count, Integer::sum);
          for (int i = 0; i < count; i++) {
            inlets.get(partition).spent(costs.get(partition));
            now += costs.get(partition);
          }
        });
    return portions;
  }
}
