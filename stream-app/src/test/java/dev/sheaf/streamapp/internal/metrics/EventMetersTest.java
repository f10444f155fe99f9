package dev.sheaf.streamapp.internal.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.stage.Events;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EventMetersTest {
  private final MeterRegistry registry = new SimpleMeterRegistry();
  private final EventMeters meters = new EventMeters(registry);

  @Test
  void seriesOfAnEmptyQueueGoAfterAWhileAndComeBackWithItsNextJob() {
    int without = registry.getMeters().size();
    IntStream.range(0, 1_200).forEach(queue -> meters.enqueued("q" + queue, Events.Intake.CREATED));
    long idle = EventMeters.IDLE.toNanos();
    meters.dropIdleQueues(Set.of(), 0);
    meters.dropIdleQueues(Set.of(), idle - 1);
    assertThat(queues()).hasSize(1_200);

    meters.leased("q1", 0, false);
    meters.dropIdleQueues(Set.of("q2"), idle);
    assertThat(queues()).containsExactlyInAnyOrder("q1", "q2");

    meters.dropIdleQueues(Set.of(), 2 * idle);
    assertThat(registry.getMeters()).hasSize(without);

    meters.enqueued("q7", Events.Intake.CREATED);
    assertThat(
            registry
                .get("sheaf.enqueues")
                .tags("queue", "q7", "outcome", "created")
                .counter()
                .count())
        .isEqualTo(1);
  }

  private List<String> queues() {
    return registry.getMeters().stream()
        .map(meter -> meter.getId().getTag("queue"))
        .filter(queue -> queue != null && !queue.isEmpty())
        .distinct()
        .toList();
  }
}
