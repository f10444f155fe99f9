package dev.sheaf.engine.internal.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Resend;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class ResendsTest {
  private static final Resend SENT = new Resend(8, new JobId(5, 1));

  private final MemoryService service = new MemoryService();

  @Test
  void ofTwoWhoSawNoMarkOnlyTheFirstMaySend() {
    assertThat(mark(0, new Resend(7, null))).isEqualTo(new Answer.Done());
    assertThat(mark(0, new Resend(9, null))).isInstanceOf(Answer.Conflict.class);
    assertThat(mark(7, SENT)).isEqualTo(new Answer.Done());

    assertThat(marks()).containsExactly(SENT, Resend.NONE);
  }

  @Test
  void markCanBeTakenBack() {
    mark(0, SENT);
    mark(SENT.at(), Resend.NONE);

    assertThat(marks()).containsOnly(Resend.NONE);
    assertThat(mark(0, SENT)).isEqualTo(new Answer.Done());
  }

  @Test
  void markIsPurgedInTheEnd() {
    mark(0, SENT);

    service.cluster.advance(Resends.KEPT_MS - 1);
    assertThat(marks()).contains(SENT);
    service.cluster.advance(60_000);
    assertThat(marks()).containsOnly(Resend.NONE);
  }

  @Test
  void oneCommandReadsOnlySoManyMarks() {
    assertThat(read(Resends.MOST_READ)).isInstanceOf(Answer.Resends.class);
    assertThat(read(Resends.MOST_READ + 1)).isInstanceOf(Answer.Conflict.class);
  }

  private Answer read(int refusals) {
    return service.ask(0, new Command.Resends(Collections.nCopies(refusals, "a")));
  }

  private Answer mark(long seenAt, Resend resend) {
    return service.ask(0, new Command.MarkResend("a", seenAt, resend));
  }

  private List<Resend> marks() {
    return ((Answer.Resends) service.ask(0, new Command.Resends(List.of("a", "b")))).resends();
  }
}
