package dev.sheaf.streamapp.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TurnsTest {
  private static final int RECORDS_IN_TURN = 40;

  private final Turns turns = new Turns();
  private long now;

  private final class Task implements Turns.Gate {
    final long recordMs;
    boolean shut;
    int records;

    Task(long recordMs) {
      this.recordMs = recordMs;
      turns.add(this);
    }

    @Override
    public void setShut(boolean value) {
      shut = value;
    }
  }

  @Test
  void cheapRecordsGetTheirWholeTurns() {
    List<Task> tasks = List.of(new Task(0), new Task(1));
    round(tasks);
    round(tasks);

    assertThat(tasks).allMatch(task -> task.records == 2 * RECORDS_IN_TURN);
  }

  @Test
  void lapThatIsEndedGivesNoTaskARecordUntilThePoll() {
    List<Task> tasks = List.of(new Task(0), new Task(0));
    turns.shutAll();
    round(tasks);
    assertThat(tasks).allMatch(task -> task.records == 0 && !task.shut);
  }

  @Test
  void costlyRecordEndsOnlyItsOwnTasksTurn() {
    List<Task> tasks = List.of(new Task(60), new Task(0));
    round(tasks);

    assertThat(tasks).map(task -> task.records).containsExactly(1, RECORDS_IN_TURN);
  }

  @Test
  void manyCostlyTasksNeitherOutlastATransactionNorStarveTheLast() {
    List<Task> tasks = Stream.generate(() -> new Task(1_600)).limit(64).toList();
    for (int i = 0; i < tasks.size(); i++) {
      assertThat(round(tasks)).isLessThanOrEqualTo(3_200);
    }

    assertThat(tasks).allMatch(task -> task.records > 0 && !task.shut);
  }

  /** What Streams does between two chances to commit. Returns how long it took. */
  private long round(List<Task> tasks) {
    long began = now;
    for (Task task : tasks) {
      for (int i = 0; i < RECORDS_IN_TURN && !task.shut; i++) {
        task.records++;
        now += task.recordMs;
        turns.processed(task, now - task.recordMs, now);
      }
    }
    turns.endRound();
    return now - began;
  }
}
