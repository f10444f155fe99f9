package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryCluster;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.List;
import org.junit.jupiter.api.Test;

class LapsedLeasesTest {
  private final MemoryService service = new MemoryService(1, START, MemoryService.NO_FAILURES);
  private final MemoryCluster cluster = service.cluster;

  @Test
  void fifthStallKillsAStartedJobAndSparesTheOneWaitingBesideIt() {
    service.enqueue("'killer'", "'retry_limit':0");
    service.enqueue("'bystander'", "'retry_limit':0");
    for (int stall = 1; stall <= 5; stall++) {
      Mail.Leased killer = lease(Result.Signal.RUNNING);
      Mail.Leased bystander = lease(Result.Signal.HELD);
      assertThat(List.of(killer.suspect(), bystander.suspect())).containsOnly(stall > 1);
      cluster.advance(15_000);
      assertThat(job(killer).status()).isEqualTo(Status.IN_FLIGHT);
      cluster.advance(1_000);
      cluster.report(killer, Outcome.done());
      assertThat(job(killer).status()).isEqualTo(stall < 5 ? Status.READY : Status.DEAD);
      assertThat(job(bystander).status()).isEqualTo(Status.READY);
      assertThat(service.errors(job(bystander).id())).isEmpty();
    }
  }

  private JobView job(Mail.Leased leased) {
    return service.job(leased.job().id());
  }

  private Mail.Leased lease(Result.Signal signal) {
    Mail.Leased leased = service.lease();
    cluster.report(leased, signal);
    return leased;
  }
}
