package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.items;
import static dev.sheaf.engine.internal.memory.MemoryService.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;

class JobOutcomesTest {
  private static final String BATCH = "'batch':{'limit':10}";
  private static final Outcome IN_A_MINUTE = Outcome.failed(Failure.of("later"), START + 60_000);

  private final MemoryService service = new MemoryService();

  @Test
  void retriesThatComeDueTogetherKeepTheLimit() {
    range(0, 1_000).forEach(i -> service.enqueue(List.of(i), BATCH));
    service.runReady(job -> IN_A_MINUTE);
    service.cluster.advance(60_000);
    List<JobView> ran = service.runReady();
    assertThat(ran).hasSize(100).allMatch(job -> items(job).size() == 10);
    assertThat(ran.stream().flatMap(job -> items(job).stream()).sorted())
        .isEqualTo(range(0, 1_000));
  }

  @Test
  void batchWithRoomTakesNoNewItemsWhileItWaitsForItsRetry() {
    JobId id = service.enqueue("[1]", BATCH).job().id();
    service.runReady(job -> IN_A_MINUTE);
    service.enqueue("[2]", BATCH);
    service.cluster.advance(60_000);
    service.enqueue("[3]", BATCH);
    assertThat(items(service.job(id))).containsExactly(1);
  }

  @Test
  void defaultBackoffGrowsAndTheLastTenErrorsAreKept() {
    JobId id = service.enqueue(1).job().id();
    for (int attempt = 1; attempt <= 12; attempt++) {
      assertThat(service.runReady(job -> Outcome.failed(Failure.of("no")))).hasSize(1);
      long waitMs = service.job(id).times().readyAt() - service.cluster.now();
      long leastMs = 1_000 * (15 + (long) Math.pow(attempt, 4));
      assertThat(waitMs).isBetween(leastMs, leastMs + 30_000L * attempt);
      service.cluster.advance(waitMs);
    }
    assertThat(service.errors(id)).extracting(ErrorView::attempt).isEqualTo(range(3, 13));
  }
}
