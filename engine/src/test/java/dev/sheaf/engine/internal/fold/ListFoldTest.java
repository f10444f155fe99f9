package dev.sheaf.engine.internal.fold;

import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static dev.sheaf.engine.internal.memory.MemoryService.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListFoldTest {
  private final MemoryService service = new MemoryService();

  @Test
  void contributionThatDoesNotFitOpensTheNextBatchWhole() {
    Stream.of("[1,2]", "[3,4]", "[5]").forEach(ids -> service.enqueue(ids, "'batch':{'limit':3}"));
    assertThat(payloads(service.runReady())).containsExactly("[1,2]", "[3,4,5]");
  }

  @Test
  void onlyAnOverlongContributionIsSplitAndItsReceiptNamesTheOpenRemainder() {
    service.enqueue("[0]", "'batch':{'limit':2}");
    JobView split = service.enqueue("[1,2,3,4,5]", "'batch':{'limit':2}").job();
    assertThat(split.items()).isEqualTo(1);
    assertThat(service.enqueue("[6]", "'batch':{'limit':2}").job().id()).isEqualTo(split.id());
    assertThat(payloads(service.runReady())).containsExactly("[0]", "[1,2]", "[3,4]", "[5,6]");
  }

  @Test
  void duplicatesCountAgainstTheLimitBeforeTheyCollapse() {
    Stream.of("[2,1,2]", "[1.0]", "[1,2]")
        .forEach(ids -> service.enqueue(ids, "'batch':{'limit':3,'dedup':true}"));
    assertThat(payloads(service.runReady())).containsExactly("[1,2]", "[1,2]");
  }

  @Test
  void maxBytesBoundsABatchAndALargerItemLeavesPromptlyAlone() {
    String batch = "'batch':{'limit':99,'max_bytes':12,'max_delay':'1h'}";
    Stream.of("['ab']", "['cd']", "['ef']", "['a long item, alone']", "['gh']")
        .forEach(ids -> service.enqueue(ids, batch));
    assertThat(payloads(service.runReady()))
        .containsExactly("['ab','cd']", "['ef']", "['a long item, alone']");
  }

  @Test
  void contributionsWhoseOtherFieldsAreSpeltDifferentlyShareABatch() {
    Stream.of("{'n':1e-06,'a':[1e2]}", "{'n':1e-06,'a':[-0]}", "{'n':0.000001,'a':[-0.0]}")
        .forEach(payload -> service.enqueue(payload, "'batch':{'limit':9,'path':'.a'}"));
    assertThat(payloads(service.runReady())).containsExactly("{'n':1e-06,'a':[1e2,-0,-0.0]}");
  }

  @Test
  void dedupKeepsTheFirstSpellingOfEqualNumbers() {
    service.enqueue(
        "[1e2,100,1E+2,-0.0,0,-0,1e-06,0.000001,[-0],[0]]", "'batch':{'limit':99,'dedup':true}");
    assertThat(payloads(service.runReady())).containsExactly("[-0.0,1e-06,1e2,[-0]]");
  }

  @Test
  void sortingLeavesEqualNumbersInTheirOrder() {
    service.enqueue("[100,0,1e2,-0,0.0,-0.0,-1e-06]", "'batch':{'limit':99,'sorted':true}");
    assertThat(payloads(service.runReady())).containsExactly("[-1e-06,0,-0,0.0,-0.0,100,1e2]");
  }

  @Test
  void dedupRemembersTheItemsOfALongBatchAfterARestart() {
    String batch = "'batch':{'limit':9999,'dedup':true}";
    service.enqueue(range(0, 1_000), batch);
    service.cluster.restart();
    service.enqueue(range(500, 2_000), batch);
    assertThat(service.runReady()).map(MemoryService::items).containsExactly(range(0, 2_000));
  }
}
