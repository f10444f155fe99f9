package dev.sheaf.engine.internal.fold;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.range;
import static dev.sheaf.engine.internal.memory.MemoryService.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FoldAllowanceTest {

  @Test
  void batchesThatCostTooMuchToReadBackAreSealedWithNothingLost() {
    List<Events.Seal> seals = new ArrayList<>();
    Events events =
        new Events() {
          @Override
          public void sealed(String queue, Seal reason, int items) {
            seals.add(reason);
          }
        };
    MemoryService service = new MemoryService(1, START, events);
    String ids = range(0, 50_000).toString();
    String dedup =
        "{\"type\":\"t\",\"payload\":%s,\"batch\":{\"key\":\"k%d\",\"limit\":100000,\"dedup\":true}}";
    IntStream.range(0, 100).forEach(key -> service.accept(dedup.formatted(ids, key)));
    service.produce(
        utf8(
            IntStream.range(0, 100)
                .mapToObj(key -> dedup.formatted("[-1]", key))
                .collect(Collectors.joining(",", "[", "]"))));

    assertThat(seals).isNotEmpty().hasSizeLessThan(100).containsOnly(Events.Seal.COST);
    assertThat(service.queues().get(0).items(Status.READY)).isEqualTo(100 * 50_001);
  }
}
