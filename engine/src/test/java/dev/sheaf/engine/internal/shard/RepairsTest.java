package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Status;
import org.junit.jupiter.api.Test;

class RepairsTest {
  private final MemoryService service = new MemoryService();

  @Test
  void deadJobLetsTheNextOfItsOrderKeyGoAndGoesLastWhenRetried() {
    JobId first = service.enqueue(1, "'order_key':'k'").job().id();
    service.enqueue(2, "'order_key':'k'");
    service.cluster.report(service.lease(), Outcome.killed(Failure.of("no")));
    service.ask(first, Command.Retry::new);
    assertThat(service.job(first))
        .extracting(JobView::status, JobView::attempts)
        .containsExactly(Status.READY, 0);
    assertThat(payloads(service.runReady())).containsExactly("2", "1");
  }

  @Test
  void jobDeletedInFlightHoldsItsOrderKeyUntilItsLeaseEnds() {
    JobId first = service.enqueue(1, "'order_key':'k'").job().id();
    service.enqueue(2, "'order_key':'k'");
    Mail.Leased leased = service.lease();
    assertThat(service.ask(first, Command.Delete::new)).isEqualTo(new Answer.Done());
    assertThat(service.ask(first, Command.Get::new)).isEqualTo(new Answer.NotFound());
    assertThat(service.lease()).isNull();
    service.cluster.report(leased, Outcome.failed(Failure.of("a deleted job is not retried")));
    assertThat(payloads(service.runReady())).containsExactly("2");
    assertThat(service.jobs()).isEmpty();
  }

  @Test
  void completedJobCannotBeRetried() {
    JobId id = service.enqueue(1, "'retention':{'completed_ms':60000}").job().id();
    service.runReady();
    assertThat(((Answer.Conflict) service.ask(id, Command.Retry::new)).message())
        .contains("is completed");
  }
}
