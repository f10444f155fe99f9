package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FoldingTest {
  private final MemoryService service = new MemoryService();

  @Test
  void firstConfigurationWinsButTheEarliestDeadlineCounts() {
    service.enqueue(
        "{'a':[2],'by':'first'}", "'batch':{'limit':3,'path':'.a','key':'k'},'retry_limit':1");
    JobView second =
        service
            .enqueue(
                "{'a':[1],'by':'second'}",
                "'batch':{'limit':1,'path':'.a','key':'k','sorted':true},'max_latency':'5s'")
            .job();
    assertThat(second.times().deadline()).isEqualTo(START + 5_000);
    assertThat(second.policy().retryLimit()).isEqualTo(1);
    assertThat(payloads(service.runReady())).containsExactly("{'a':[2,1],'by':'first'}");
  }

  @Test
  void anotherPathOrFormSealsTheBatch() {
    service.enqueue("{'a':[1],'b':[1],'n':1}", "'batch':{'limit':9,'path':'.a','key':'k'}");
    service.enqueue("{'a':[2],'b':[2],'n':1}", "'batch':{'limit':9,'path':'.b','key':'k'}");
    service.enqueue("{'n':1}", "'batch':{'key':'k','when':'true','fold':'$new'}");
    service.enqueue("{'a':[3]}", "'batch':{'limit':9,'path':'.a','key':'k'}");
    assertThat(service.jobs()).extracting(JobView::sealed).containsExactly(true, true, true, false);
  }

  @Test
  void urgentContributionCutsTheDelayToASecondBeforeItsDeadline() {
    service.enqueue("[1]", "'batch':{'limit':5,'max_delay':'1h'}");
    service.enqueue("[2]", "'batch':{'limit':5},'max_latency':'5s'");
    service.cluster.advance(3_999);
    assertThat(service.runReady()).isEmpty();
    service.cluster.advance(1);
    assertThat(payloads(service.runReady())).containsExactly("[1,2]");
  }

  @Test
  void pausedQueueFoldsAndHandsNothingOut() {
    service.setPaused("default", true);
    Stream.of("[1]", "[2]").forEach(ids -> service.enqueue(ids, "'batch':{'limit':5}"));
    assertThat(service.runReady()).isEmpty();
    service.setPaused("default", false);
    assertThat(payloads(service.runReady())).containsExactly("[1,2]");
  }
}
