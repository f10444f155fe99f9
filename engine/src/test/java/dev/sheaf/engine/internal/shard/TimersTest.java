package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.items;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import org.junit.jupiter.api.Test;

class TimersTest {
  private final MemoryService service = new MemoryService();

  @Test
  void finishedJobsArePurgedWhenTheirRetentionEnds() {
    String retention = "'retention':{'completed_ms':60000,'dead_ms':120000}";
    service.enqueue("[1]", retention);
    service.enqueue("[]", retention);
    service.runReady(
        job -> items(job).isEmpty() ? Outcome.killed(Failure.of("empty")) : Outcome.done());
    service.cluster.advance(59_000);
    assertThat(service.jobs())
        .extracting(JobView::status)
        .containsExactlyInAnyOrder(Status.COMPLETED, Status.DEAD);
    service.cluster.advance(1_000);
    assertThat(service.jobs()).extracting(JobView::status).containsExactly(Status.DEAD);
    service.cluster.advance(60_000);
    assertThat(service.jobs()).isEmpty();
  }
}
