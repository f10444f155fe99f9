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

  private final List<Events.Seal> seals = new ArrayList<>();
  private final MemoryService service =
      new MemoryService(
          1,
          START,
          new Events() {
            @Override
            public void sealed(String queue, Seal reason, int items) {
              seals.add(reason);
            }
          });

  @Test
  void foldsThatCostFarMoreThanTheirDryRunsEndTheirRecordsFolding() {
    String custom =
        "{'type':'t','payload':%d,'batch':{'key':'k%d','when':'true','fold':'[range($existing - $new)] | length'}}"
            .replace('\'', '"');
    IntStream.range(0, 30).forEach(key -> service.accept(custom.formatted(60_000, key)));

    service.produce(
        utf8(
            IntStream.range(0, 30)
                .mapToObj(key -> custom.formatted(0, key))
                .collect(Collectors.joining(",", "[", "]"))));

    assertThat(seals).isNotEmpty().hasSizeLessThan(30).containsOnly(Events.Seal.COST);
    assertThat(service.queues().get(0).items(Status.READY)).isEqualTo(60);
  }

  @Test
  void batchesThatCostTooMuchToReadBackAreSealedWithNothingLost() {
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
