package dev.sheaf.streamapp.internal.topology;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TickTurnsTest {
  private final TickTurns turns = new TickTurns();

  @Test
  void costlyTicksTakeTurnsAndCheapOnesNeverWait() {
    List<String> tasks = List.of("a", "b", "cheap", "c");
    lap(tasks);

    assertThat(List.of(lap(tasks), lap(tasks), lap(tasks), lap(tasks)))
        .containsExactly(
            List.of("a", "cheap"),
            List.of("b", "cheap"),
            List.of("cheap", "c"),
            List.of("a", "cheap"));
    assertThat(turns.hasBacklog()).isTrue();

    tasks.forEach(turns::remove);
    assertThat(turns.hasBacklog()).isFalse();
  }

  private List<String> lap(List<String> tasks) {
    turns.beginLap();
    List<String> ticked = new ArrayList<>();
    for (String task : tasks) {
      if (turns.allows(task)) {
        turns.ticked(task, task.equals("cheap") ? 1_000 : 20_000_000);
        ticked.add(task);
      }
    }
    return ticked;
  }
}
