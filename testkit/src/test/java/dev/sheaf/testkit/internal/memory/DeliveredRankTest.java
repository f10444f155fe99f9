package dev.sheaf.testkit.internal.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafClient;
import dev.sheaf.engine.internal.memory.MemoryCluster;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.worker.internal.slots.Slots;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** A shard and a worker's buffer agree on which job is the most urgent. */
class DeliveredRankTest {
  private final MemoryCluster cluster =
      new MemoryCluster(1, Set.of(), Events.IGNORED, 1_800_000_000_000L);
  private final SheafClient client = new MemoryChannel(cluster).client();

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
