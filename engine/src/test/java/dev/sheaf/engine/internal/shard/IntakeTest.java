package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.BACKOFF;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IntakeTest {
  private final MemoryService service = new MemoryService();

  @ParameterizedTest
  @CsvSource({
    "queued,true,false,false,false",
    "active,true,true,true,false",
    "exists,true,true,true,true"
  })
  void eachScopeReleasesItsUniqueKeyAtItsMoment(
      String scope, boolean waiting, boolean running, boolean backingOff, boolean finished) {
    String unique = "'unique_key':'k','unique_while':'" + scope + "'";
    service.enqueue(1, unique, BACKOFF, "'retention':{'completed_ms':60000,'dead_ms':0}");
    assertThat(isHeld(unique)).isEqualTo(waiting);
    Mail.Leased leased = service.lease();
    assertThat(isHeld(unique)).isEqualTo(running);
    service.cluster.report(leased, Outcome.failed(Failure.of("once")));
    assertThat(isHeld(unique)).isEqualTo(backingOff);
    service.cluster.advance(11_000);
    service.runReady();
    assertThat(isHeld(unique)).isEqualTo(finished);
    service.cluster.advance(60_000);
    assertThat(isHeld(unique)).isFalse();
  }

  @Test
  void onlyTheHolderReleasesAUniqueKey() {
    String unique = "'unique_key':'k','unique_while':'queued'";
    service.enqueue(1, unique);
    Mail.Leased first = service.lease();
    JobId second = service.enqueue(2, unique).job().id();
    service.cluster.report(first, Outcome.done());
    assertThat(service.enqueue(3, unique).job().id()).isEqualTo(second);
  }

  private boolean isHeld(String unique) {
    Answer.Accepted probe = service.enqueue(0, unique, "'queue':'probe'");
    if (!probe.duplicate()) {
      service.ask(probe.job().id(), Command.Delete::new);
    }
    return probe.duplicate();
  }
}
