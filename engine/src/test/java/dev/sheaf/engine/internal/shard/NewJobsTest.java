package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static dev.sheaf.engine.internal.memory.MemoryService.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.JobView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class NewJobsTest {
  private final MemoryService service = new MemoryService();

  @Test
  void futureEnqueueIsAJobOfItsOwnAndNeverStartsEarly() {
    String batch = "'batch':{'limit':9}";
    service.enqueue("[1]", batch);
    service.enqueue("[2]", batch, runIn(60_000));
    service.enqueue("[3]", batch);
    service.cluster.advance(59_999);
    assertThat(payloads(service.runReady())).containsExactly("[1,3]");
    service.cluster.advance(1);
    assertThat(service.enqueue("[4]", batch).folded()).isFalse();
    assertThat(payloads(service.runReady())).containsExactly("[2]", "[4]");
  }

  @Test
  void dueAtMinuteTenGoesFirstWhenIdleAndLatencyZeroGoesFirstWhenBusy() {
    for (boolean busy : List.of(false, true)) {
      service.enqueue("'ten'", runIn(600_000), "'max_latency':'5m'");
      service.enqueue("'eleven'", runIn(660_000), "'max_latency':'0s'");
      service.cluster.advance(600_000);
      List<JobView> ran = new ArrayList<>(busy ? List.of() : service.runReady());
      service.cluster.advance(60_000);
      ran.addAll(service.runReady());
      assertThat(payloads(ran))
          .isEqualTo(busy ? List.of("'eleven'", "'ten'") : List.of("'ten'", "'eleven'"));
    }
  }

  @Test
  void delayEndsWhenTheBatchIsFullOrTheTimeIsUp() {
    String batch = "'batch':{'limit':5,'max_delay':'60s'}";
    range(0, 4).forEach(i -> service.enqueue(List.of(i), batch));
    assertThat(service.runReady()).isEmpty();
    range(4, 7).forEach(i -> service.enqueue(List.of(i), batch));
    assertThat(payloads(service.runReady())).containsExactly("[0,1,2,3,4]");
    service.cluster.advance(59_999);
    assertThat(service.runReady()).isEmpty();
    service.cluster.advance(1);
    assertThat(service.jobs()).extracting(JobView::sealed).containsExactly(false);
    assertThat(payloads(service.runReady())).containsExactly("[5,6]");
  }

  @Test
  void eachTypeKeepsItsOwnDelay() {
    String enqueue =
        "{\"type\":\"%s\",\"payload\":[1],\"batch\":{\"limit\":5,\"max_delay\":\"%s\"}}";
    service.accept(enqueue.formatted("hourly", "1h"));
    service.accept(enqueue.formatted("quick", "1s"));
    service.cluster.advance(1_000);
    assertThat(service.runReady()).map(job -> job.policy().type()).containsExactly("quick");
    service.cluster.advance(3_598_000);
    assertThat(service.runReady()).isEmpty();
    service.cluster.advance(1_000);
    assertThat(service.runReady()).map(job -> job.policy().type()).containsExactly("hourly");
  }

  private String runIn(long millis) {
    return "'run_at':'" + Instant.ofEpochMilli(service.cluster.now() + millis) + "'";
  }
}
