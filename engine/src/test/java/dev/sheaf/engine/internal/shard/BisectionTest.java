package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.BACKOFF;
import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static dev.sheaf.engine.internal.memory.MemoryService.items;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static dev.sheaf.engine.internal.memory.MemoryService.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import java.util.List;
import org.junit.jupiter.api.Test;

class BisectionTest {
  private static final String BISECT = "'batch':{'limit':100,'bisect':true}";

  private final MemoryService service = new MemoryService();

  @Test
  void bisectionLeavesOnlyThePoisonDead() {
    service.enqueue(range(0, 100), BISECT, BACKOFF, "'retry_limit':0,'order_key':'in order'");
    List<JobView> ran =
        service.runThroughRetries(
            job -> items(job).contains(42) ? Outcome.failed(Failure.of("poison")) : Outcome.done());
    assertThat(
            ran.stream()
                .map(MemoryService::items)
                .filter(run -> !run.contains(42))
                .flatMap(List::stream))
        .isEqualTo(range(0, 100).stream().filter(id -> id != 42).toList());
    assertThat(service.payloadsIn(TOPICS.dead())).containsExactly("[42]");
  }

  @Test
  void snoozeKillAndANamedRetryNeverSplit() {
    service.enqueue("[1,2]", BISECT);
    service.runReady(job -> Outcome.snoozed(60_000));
    service.cluster.advance(60_000);
    assertThat(service.runReady(job -> Outcome.failed(Failure.of("closed"), START + 180_000)))
        .extracting(JobView::attempts)
        .containsExactly(0);
    service.cluster.advance(119_000);
    assertThat(service.runReady()).isEmpty();
    service.cluster.advance(1_000);
    assertThat(service.runReady(job -> Outcome.killed(Failure.of("gone"))))
        .extracting(JobView::attempts, job -> job.times().deadline())
        .containsExactly(tuple(1, service.cluster.now() + 600_000));
    assertThat(service.payloadsIn(TOPICS.dead())).containsExactly("[1,2]");
  }

  @Test
  void stallSplitsTheBatch() {
    service.enqueue("[1,2,3]", BISECT);
    service.cluster.report(service.lease(), Result.Signal.RUNNING);
    service.cluster.advance(31_000);
    assertThat(payloads(service.runReady())).containsExactly("[1,2]", "[3]");
  }
}
