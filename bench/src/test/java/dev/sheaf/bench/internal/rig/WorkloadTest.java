package dev.sheaf.bench.internal.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkloadTest {
  private final PushWorkload fold =
      PushWorkload.folding("push", 1_000, 100, rules -> rules.maxDelay(Duration.ofSeconds(1)));

  @Test
  void plainTextIsWhatTheJavaClientSends() {
    for (PushWorkload workload : List.of(fold, PushWorkload.single("push"))) {
      byte[] text = workload.text(1_234_567);
      assertThat(text)
          .asString()
          .isEqualTo(workload.enqueue(1_234_567).toJson())
          .hasSizeBetween(140, 160);
      assertThat(workload.itemIn(text)).isEqualTo(1_234_567);
    }
  }

  @Test
  void plainTextHasTheIdempotencyKeyThatTheJavaClientSends() {
    PushWorkload keyed = fold.idempotent();

    assertThat(keyed.text(7))
        .asString()
        .isEqualTo(keyed.enqueue(7).toJson())
        .contains("00000007\"}");
  }

  @Test
  void everyKeyGetsFullBatches() {
    Map<ByteBuffer, Long> perKey =
        IntStream.range(100, 100 + fold.inFullBatches(190_000))
            .mapToObj(item -> ByteBuffer.wrap(fold.keyIn(fold.text(item))))
            .collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    assertThat(perKey.values()).hasSize(1_000).containsOnly(200L);
  }

  @Test
  void neitherARepeatNorAStrangerStandsInForAMissingItem() {
    Tally tally = new Tally();
    List.of(0, 0, 5).forEach(tally::see);
    assertThat(tally.count()).isEqualTo(2);
    assertThatThrownBy(() -> tally.await(2)).hasMessageContaining("item 5");
  }
}
