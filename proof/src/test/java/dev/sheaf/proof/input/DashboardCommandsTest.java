package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.proof.check.StoredShard;
import dev.sheaf.proof.check.Violation;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Ranking;
import dev.sheaf.protocol.internal.wire.Resend;
import java.time.Duration;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Holds the commands that only the dashboard sends to the checks of a shard's store. */
class DashboardCommandsTest {
  private static final byte[] MARKS = {'K'};
  private static final byte[] PURGES = {'X'};

  private final MemoryService service =
      new MemoryService(1, MemoryService.START, MemoryService.NO_FAILURES);

  @Test
  void marksAreAccountedForUntilTheyArePurged() {
    mark("once", 0, 1);
    mark("twice", 0, 1);
    service.cluster.advance(Duration.ofDays(30).toMillis());
    mark("twice", 1, 2);
    service.cluster.restart();
    assertThat(table(checked(), MARKS)).hasSize(2);

    service.cluster.advance(Duration.ofDays(30).toMillis());
    assertThat(table(checked(), MARKS)).hasSize(1);

    service.cluster.advance(Duration.ofDays(30).toMillis());
    assertThat(table(checked(), MARKS)).isEmpty();
    assertThat(table(checked(), PURGES)).isEmpty();
  }

  @Test
  void markThatNothingWouldPurgeIsAViolation() {
    mark("a", 0, 1);
    NavigableMap<byte[], byte[]> entries = checked();
    table(entries, PURGES).clear();

    assertThatThrownBy(new StoredShard(0, entries)::check)
        .isInstanceOf(Violation.class)
        .hasMessageContaining("belongs to no job");
  }

  /** The cluster throws on an answer that is too large for a record. */
  @Test
  void rankingOfTheLongestErrorsFitsARecordAndWritesNothing() {
    MemoryService.range(0, 600).forEach(service::enqueue);
    service.runReady(
        job -> {
          String message = job.id().toString().replace("", " ").strip() + " x".repeat(2_000);
          return Outcome.killed(new Failure(message, "E".repeat(2_000), null));
        });
    NavigableMap<byte[], byte[]> before = checked();

    Ranking all = new Ranking(true, false, null, Integer.MAX_VALUE, null, true);
    Answer.Ranked slice =
        (Answer.Ranked) service.ask(0, new Command.RankJobs(JobFilter.ALL, all, Long.MAX_VALUE));

    assertThat(slice.groups()).hasSize(500);
    assertThat(slice.next()).isNotEqualTo(Answer.FINISHED);
    assertThat(checked()).containsExactlyEntriesOf(before);
  }

  private void mark(String refusal, long seenAt, long at) {
    assertThat(service.ask(0, new Command.MarkResend(refusal, seenAt, new Resend(at, null))))
        .isEqualTo(new Answer.Done());
  }

  private NavigableMap<byte[], byte[]> checked() {
    NavigableMap<byte[], byte[]> entries = new TreeMap<>(service.cluster.stores().get(0).entries());
    new StoredShard(0, entries).check();
    return entries;
  }

  private static NavigableMap<byte[], byte[]> table(
      NavigableMap<byte[], byte[]> entries, byte[] start) {
    return entries.subMap(start, true, new byte[] {(byte) (start[0] + 1)}, false);
  }
}
