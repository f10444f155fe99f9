package dev.sheaf.engine.internal.shard.state;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.QueueView;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OrderKeyQueuesTest {
  private static final Outcome FAILED = Outcome.failed(Failure.of("no"));

  private final MemoryService service = new MemoryService();

  @Test
  void failureHoldsUpItsOwnOrderKeyOnly() {
    Stream.of("A1", "A2", "B1")
        .forEach(name -> service.enqueue("'" + name + "'", "'order_key':'" + name.charAt(0) + "'"));
    List<JobView> ran =
        service.runReady(
            job -> Json.read(job.payload()).asText().equals("A1") ? FAILED : Outcome.done());
    assertThat(payloads(ran)).containsExactlyInAnyOrder("'A1'", "'B1'");
    service.cluster.advance(60_000);
    assertThat(payloads(service.runReady())).containsExactly("'A1'", "'A2'");
  }

  @Test
  void firstOfAKeyCompetesWithTheEarliestDeadlineBehindIt() {
    service.enqueue("'other'", "'max_latency':'1m'");
    service.enqueue("'slow'", "'order_key':'k','max_latency':'1h'");
    service.enqueue("'urgent'", "'order_key':'k','max_latency':'1s'");
    service.enqueue("'last'", "'order_key':'k','max_latency':'1h'");
    assertThat(payloads(service.runReady()))
        .containsExactly("'slow'", "'urgent'", "'other'", "'last'");
  }

  @Test
  void enqueueFoldsOnlyIntoTheLastJobOfItsKey() {
    Stream.of("[1]", "[2]")
        .forEach(ids -> service.enqueue(ids, "'order_key':'k','batch':{'limit':9}"));
    service.enqueue("'between'", "'order_key':'k'");
    service.enqueue("[3]", "'order_key':'k','batch':{'limit':9}");
    assertThat(payloads(service.runReady())).containsExactly("[1,2]", "'between'", "[3]");
  }

  @Test
  void queueIsLateWhileAnOrderKeyHoldsAnOverdueJob() {
    service.enqueue(1, "'order_key':'k','backoff':{'base_ms':60000}");
    service.enqueue(2, "'order_key':'k','max_latency':'1s'");
    service.cluster.report(service.lease(), FAILED);
    service.cluster.advance(5_000);

    QueueView queue = service.queues().get(0);
    assertThat(queue.overdueMs(START + 5_000)).isEqualTo(4_000);
    assertThat(queue.isLateByOrderKey(START + 5_000)).isTrue();
    assertThat(service.lease()).as("nothing to ask slots for").isNull();
  }
}
