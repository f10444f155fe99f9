package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static dev.sheaf.engine.internal.memory.MemoryService.range;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import java.util.List;
import org.junit.jupiter.api.Test;

class DirectQueuesTest {
  private final MemoryService service = new MemoryService();

  @Test
  void directQueueGetsFullBatchesAtOnceAndTheRestAfterASecond() {
    range(0, 25).forEach(i -> service.enqueue(List.of(i), "'queue':'direct','batch':{'limit':10}"));
    assertThat(service.read(TOPICS.direct("direct")))
        .extracting(job -> job.get("items").asInt())
        .containsExactly(10, 10);
    service.cluster.advance(1_000);
    assertThat(service.payloadsIn(TOPICS.direct("direct"))).containsExactly("[20,21,22,23,24]");
    assertThat(service.jobs()).isEmpty();
  }

  @Test
  void numbersReachTheTopicAsWritten() {
    String numbers = "[-0.0,-0,1e-06,1E+2,1e2,1.0,0.0000001]";
    service.enqueue(numbers, "'queue':'direct'");
    assertThat(service.payloadsIn(TOPICS.direct("direct"))).containsExactly(numbers);
  }
}
