package dev.sheaf.engine.internal.shard;

import static dev.sheaf.engine.internal.memory.MemoryService.START;
import static dev.sheaf.engine.internal.memory.MemoryService.TOPICS;
import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static dev.sheaf.engine.internal.memory.MemoryService.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LeasingTest {
  private static final WorkerId WORKER = new WorkerId(7, 0);
  private static final WorkRequest REQUEST =
      new WorkRequest(WORKER, "p", 0, List.of(), 4, 4, 9, 0, false, Map.of(), 0, 0);

  private final MemoryService service = new MemoryService(1, START, MemoryService.NO_FAILURES);

  @Test
  void grantStopsAtItsBytes() {
    for (int job = 1000; job < 1010; job++) {
      service.enqueue(job);
    }
    send(new Grant(1, WORKER, "p", 0, false, "default", 10, 0, Lane.PLAIN, null, null, 1));

    assertThat(delivered()).containsExactly("1000", "1001", "1002");
  }

  @Test
  void standingGrantServesOneJobAndCountsItsWait() {
    stand(1);
    service.cluster.advance(700);
    service.enqueue(1, "'tenant':'acme'");
    service.enqueue(2);

    assertThat(deliveries())
        .singleElement()
        .satisfies(
            delivery -> {
              assertThat(delivery.askedAt()).isEqualTo(50 + 700);
              assertThat(delivery.jobs()).hasSize(1);
            });
  }

  @Test
  void batchGetsAllThatCameWithItsFirstItem() {
    stand(1);
    String item = "{\"type\":\"t\",\"payload\":[%d],\"batch\":{\"limit\":9}}";
    service.produce(utf8("[" + item.formatted(1) + "," + item.formatted(2) + "]"));

    assertThat(delivered()).containsExactly("[1,2]");
  }

  @Test
  void severalJobsAreLeftToTheDispatcher() {
    stand(1);
    service.produce(utf8("[{\"type\":\"t\",\"payload\":1},{\"type\":\"t\",\"payload\":2}]"));

    assertThat(deliveries()).isEmpty();
  }

  @Test
  void withdrawnGrantServesNothing() {
    stand(1);
    stand(0);
    service.enqueue(1);

    assertThat(deliveries()).isEmpty();
  }

  @Test
  void grantThatWasNotRenewedServesNothing() {
    stand(1);
    service.cluster.advance(Grant.STANDS_MS + 1);
    service.enqueue(1);

    assertThat(deliveries()).isEmpty();
  }

  @Test
  void pausedQueueServesNothingNorOnItsResume() {
    stand(1);
    service.setPaused("default", true);
    service.enqueue(1);
    service.setPaused("default", false);

    assertThat(deliveries()).isEmpty();
  }

  private void stand(int count) {
    send(Grant.standing(REQUEST, "default", count, 50));
  }

  private void send(Grant grant) {
    service.cluster.produce(TOPICS.grants(), 0, grant.encode(), null);
  }

  private List<Mail.Delivery> deliveries() {
    return service.cluster.drain(TOPICS.batches("p")).stream()
        .map(record -> (Mail.Delivery) Mail.decode(record))
        .toList();
  }

  private List<String> delivered() {
    return payloads(
        deliveries().stream().flatMap(each -> each.jobs().stream()).map(Mail.Leased::job).toList());
  }
}
