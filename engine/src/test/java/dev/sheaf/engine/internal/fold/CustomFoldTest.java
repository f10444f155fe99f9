package dev.sheaf.engine.internal.fold;

import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static dev.sheaf.engine.internal.memory.MemoryService.items;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static dev.sheaf.engine.internal.memory.MemoryService.range;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CustomFoldTest {
  private static final String COUNTING =
      "'batch':{'key':'k','when':'$existing.n < 3','fold':'$existing | .n += $new.n'}";

  private final MemoryService service = new MemoryService();

  @Test
  void customFormFoldsUntilWhenSaysNo() {
    IntStream.range(0, 4).forEach(i -> service.enqueue("{'n':1}", COUNTING));
    List<JobView> jobs = service.runReady();
    assertThat(payloads(jobs)).containsExactly("{'n':3}", "{'n':1}");
    assertThat(jobs).extracting(JobView::items).containsExactly(3, 1);
  }

  @Test
  void badContributionCostsItsNeighboursNothing() {
    String batch = "'batch':{'key':'k','when':'true','fold':'$existing | .ids += $new.ids'}";
    service.enqueue("{'ids':['A']}", batch);
    service.enqueue("{'ids':'fails against the batch'}", batch);
    assertThatThrownBy(() -> service.enqueue("{'ids':true}", batch))
        .hasMessageStartingWith("refused: batch.fold");
    service.enqueue("{'ids':['B']}", batch);
    assertThat(payloads(service.runReady()))
        .containsExactly("{'ids':['A']}", "{'ids':'fails against the batch'}", "{'ids':['B']}");
    assertThat(service.read(TOPICS.rejected()))
        .singleElement()
        .satisfies(record -> assertThat(record.get("enqueue").asText()).contains("true}"));
  }

  @Test
  void payloadIsStoredWholeAsItGrowsAndShrinks() {
    String batch = "'batch':{'key':'k','when':'true','fold':'$new'}";
    JobId id = service.enqueue("[]", batch).job().id();
    for (int length : List.of(10_000, 12_000, 5_000, 3, 5_000, 12_000)) {
      service.enqueue(range(0, length), batch);
      assertThat(items(service.job(id))).isEqualTo(range(0, length));
    }
    service.cluster.restart();
    assertThat(items(service.job(id))).isEqualTo(range(0, 12_000));
  }
}
