package dev.sheaf.engine.internal.shard.state;

import static dev.sheaf.engine.internal.memory.MemoryService.payloads;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.wire.Answer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReceiptsTest {
  private static final String KEY = "'idempotency_key':'k'";
  private static final String BATCH = "'batch':{'limit':9}";

  private final MemoryService service = new MemoryService();

  @Test
  void resendGetsTheFirstReceiptEvenAfterItsJobHasGone() {
    service.enqueue("[1]", BATCH, "'order_key':'o','retry_limit':3");
    Answer.Accepted first = service.enqueue("[2]", BATCH, "'order_key':'o'", KEY);
    assertThat(payloads(service.runReady())).containsExactly("[1,2]");
    service.cluster.restart();

    assertThat(service.enqueue("[2]", BATCH, "'order_key':'o'", KEY))
        .isEqualTo(new Answer.Accepted(first.job(), true, true));
    assertThat(service.jobs()).isEmpty();
  }

  @Test
  void jobsWithNoOtherKeyMeetInOneShard() {
    for (int round = 0; round < 3; round++) {
      for (int i = 0; i < 20; i++) {
        assertThat(service.enqueue(i, "'idempotency_key':'k" + i + "'").duplicate())
            .isEqualTo(round > 0);
      }
    }
    assertThat(service.jobs()).hasSize(20);
  }

  @Test
  void keyIsKnownOnlyWithItsQueueAndOtherKeys() {
    service.enqueue("[1]", KEY);

    assertThat(List.of("'queue':'other'", "'order_key':'o'", "'unique_key':'u'", BATCH))
        .noneMatch(field -> service.enqueue("[1]", KEY, field).duplicate());
  }

  @Test
  void windowCountsFromTheFirstAcceptance() {
    String window = "'idempotency_window':'1m'";
    service.enqueue(1, KEY, window);
    service.cluster.advance(59_999);
    assertThat(service.enqueue(1, KEY, window).duplicate()).isTrue();
    service.cluster.advance(1);
    assertThat(service.enqueue(1, KEY, window).duplicate()).isFalse();

    // The purge of the first use must spare the second.
    service.cluster.advance(30_000);
    assertThat(service.enqueue(1, KEY, window).duplicate()).isTrue();
  }

  @Test
  void keysLeaveNothingBehind() {
    String record =
        IntStream.range(0, 1_000)
            .mapToObj(
                i ->
                    "{'type':'t','payload':[1],'batch':{'limit':9999},'idempotency_key':'%d','idempotency_window':'%dd'}"
                        .formatted(i, 1 + i % 2))
            .collect(Collectors.joining(",", "[", "]"));
    service.produce(MemoryService.utf8(record.replace('\'', '"')));
    service.runReady();
    service.cluster.advance(86_410_000);
    assertThat(entries('K')).isEqualTo(500);

    service.cluster.restart();
    service.cluster.advance(86_400_000);
    assertThat(entries('K') + entries('X')).isZero();
  }

  private long entries(char table) {
    return service.cluster.stores().stream()
        .flatMap(store -> store.entries().keySet().stream())
        .filter(key -> key[0] == table)
        .count();
  }
}
