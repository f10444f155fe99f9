package dev.sheaf.streamapp.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CommitPaceTest {
  private static final long START = 1_800_000_000_000L;
  private static final long OLD = START - 5_000;

  private final CommitPace pace = new CommitPace();

  @Test
  void threadThatKeepsUpCommitsAtOnce() {
    pace.committing();
    pace.processed(START - 5, START, START);

    assertThat(pace.allowsCommit(START + 1)).isTrue();
  }

  @Test
  void threadThatIsBehindWorksAWholeGapAfterASlowCommit() {
    pace.processed(OLD, START - 150, START - 150);
    pace.committing();
    assertThat(pace.allowsCommit(START)).isFalse();

    pace.processed(OLD, START, START + 50);
    pace.processed(START, START + 50, START + 99);
    assertThat(pace.allowsCommit(START + 99)).isFalse();
    assertThat(pace.allowsCommit(START + 100)).isTrue();
  }

  @Test
  void freshEnqueueBesideABacklogHalvesTheGap() {
    pace.committing();
    pace.routed(OLD, START);
    pace.processed(OLD, START, START + 50);
    assertThat(pace.allowsCommit(START + 50)).isFalse();

    pace.routed(START, START + 50);
    assertThat(pace.allowsCommit(START + 50)).isTrue();
  }

  @Test
  void recordsAtHandPutOffACommitButNotForEver() {
    CommitPace.Inbox full = () -> true;
    pace.add(full);
    pace.committing();
    pace.processed(START, START, START);

    assertThat(pace.allowsCommit(START + 1)).isFalse();
    assertThat(pace.allowsCommit(START + 100)).isTrue();
    pace.remove(full);
    assertThat(pace.allowsCommit(START + 2)).isTrue();
  }

  @Test
  void endOfABacklogIsCommittedWithoutTheGap() {
    pace.committing();
    pace.processed(OLD, START, START);

    assertThat(pace.allowsCommit(START + 10)).isFalse();
    assertThat(pace.allowsCommit(START + 11)).isTrue();
  }
}
