package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.BACKOFF;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static dev.sheaf.engine.internal.memory.MemoryService.items;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static dev.sheaf.engine.internal.memory.MemoryService.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Verdicts;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ItemVerdictsTest {
  private static final String BATCH = "'batch':{'limit':10}";

  private final MemoryService service = new MemoryService();

  @Test
  void onlyTheFailingItemRunsAgainAndDies() {
    JobId id = service.enqueue(range(0, 10), BATCH, BACKOFF, "'retry_limit':2").job().id();
    List<JobView> ran =
        service.runThroughRetries(
            job -> Outcome.done().with(verdicts(job.items() == 1 ? "r" : "-------r")));
    assertThat(ran).map(MemoryService::items).containsExactly(range(0, 10), List.of(7), List.of(7));
    assertThat(service.payloadsIn(TOPICS.dead())).containsExactly("[7]");
    assertThat(service.errors(id)).extracting(ErrorView::attempt).containsExactly(1, 2, 3);
  }

  @Test
  void indexesCountInTheDeliveredOrderAndRejectedItemsDieTogetherWithTheirReasons() {
    JobId id = service.enqueue("[30,10,20]", "'batch':{'limit':10,'sorted':true}").job().id();
    service.runReady(job -> Outcome.done().with(verdicts("x-x", "first", "last")));
    assertThat(service.jobs())
        .singleElement()
        .extracting(JobView::status, JobView::parent, MemoryService::items, JobView::reasons)
        .containsExactly(Status.DEAD, id, List.of(10, 30), List.of("first", "last"));
  }

  @Test
  void itemsNotJudgedShareTheHandlersFailure() {
    service.enqueue("[1,2,3]", BATCH, BACKOFF, "'retry_limit':1");
    List<JobView> ran =
        service.runThroughRetries(job -> Outcome.failed(Failure.of("down")).with(verdicts("d")));
    assertThat(payloads(ran)).containsExactly("[1,2,3]", "[2,3]");
    assertThat(service.payloadsIn(TOPICS.dead())).containsExactly("[3]");
  }

  @Test
  void killTakesOnlyTheItemsNotJudged() {
    JobId id = service.enqueue("[1,2,3]", BATCH).job().id();
    service.runReady(job -> Outcome.killed(Failure.of("hopeless")).with(verdicts("dr")));
    assertThat(service.payloadsIn(TOPICS.dead())).containsExactly("[3]");
    assertThat(items(service.job(id))).containsExactly(2);
  }

  /** A letter for each item: d is done, r is retry, x is reject, and any other is no verdict. */
  private static Verdicts verdicts(String letters, String... reasons) {
    return new Verdicts(
        places(letters, 'd'), places(letters, 'r'), places(letters, 'x'), List.of(reasons));
  }

  private static BitSet places(String letters, char letter) {
    BitSet places = new BitSet();
    range(0, letters.length()).forEach(i -> places.set(i, letters.charAt(i) == letter));
    return places;
  }
}
