package dev.sheaf.bench.internal.rig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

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
        IntStream.range(100, 100 + fold.evenCount(190_000))
            .mapToObj(item -> ByteBuffer.wrap(fold.keyIn(fold.text(item))))
            .collect(Collectors.groupingBy(key -> key, Collectors.counting()));
    assertThat(perKey.values()).hasSize(1_000).containsOnly(200L);
  }

  @Test
  void eventsHaveAboutAKilobyteAndTheirUsersFollowZipfsLaw() {
    EventWorkload real = new EventWorkload();
    List<byte[]> texts = IntStream.range(0, 5_000).mapToObj(real::text).toList();

    assertThat(texts.stream().mapToInt(text -> text.length).average().orElseThrow())
        .isBetween(950.0, 1_100.0);
    assertThat(texts.stream().map(real::itemIn))
        .isEqualTo(IntStream.range(0, 5_000).boxed().toList());
    Map<String, Long> perUser =
        texts.stream()
            .collect(
                Collectors.groupingBy(text -> new String(real.keyIn(text)), Collectors.counting()));
    // The first 100,000 terms of the harmonic series come to 12.09.
    assertThat(perUser.get("user-00000000")).isCloseTo(414, withinPercentage(15));
    assertThat(perUser.get("user-00000001")).isCloseTo(207, withinPercentage(15));
  }
}
