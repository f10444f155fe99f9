package dev.sheaf.streamapp.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Origins;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SourceBatchTest {
  private static final String FOLD = "{\"key\":\"k\",\"when\":\"true\",\"fold\":\"$new\"}";
  private final SourceBatch batch = new SourceBatch("shop", "products");
  private final CustomFoldGuess folds =
      new CustomFoldGuess(
          Configuration.of(
              ConfigDocument.parse(
                  ("{\"types\":{\"sum\":{\"batch\":" + FOLD + "}}}").getBytes(UTF_8))));

  private void add(int partition, long offset, int count, String enqueue) {
    batch.add(partition, offset, Collections.nCopies(count, enqueue.getBytes(UTF_8)), folds);
  }

  private List<Integer> sizes() {
    return batch.packed().stream().map(record -> Json.read(record.value()).size()).toList();
  }

  @Test
  void recordHoldsOnePartitionsEnqueuesInOrder() {
    add(0, 7, 1, "{\"n\":1}");
    add(1, 3, 1, "{\"n\":2}");
    add(0, 8, 0, "");
    add(0, 9, 2, "{\"n\":3}");

    assertThat(batch.packed())
        .map(record -> record.origins().offsets() + new String(record.value(), UTF_8))
        .containsExactly("[7, 9, 9][{\"n\":1},{\"n\":3},{\"n\":3}]", "[3][{\"n\":2}]");
    assertThat(batch.positions()).isEqualTo(Map.of(0, 10L, 1, 4L));
    assertThat(batch.skipped()).isOne();
  }

  @Test
  void largeEnqueueTravelsAloneBetweenItsNeighbours() {
    add(0, 0, 2, "{}");
    add(0, 1, 1, "{\"s\":\"" + "x".repeat(899_000) + "\"}");
    add(0, 2, 3, "{}");

    assertThat(sizes()).containsExactly(2, 1, 3);
  }

  @Test
  void recordHoldsEightCustomFoldsAlsoIfTheyAreADefault() {
    add(0, 0, 9, "{\"batch\":" + FOLD + "}");
    add(1, 0, 10, "{\"type\":\"sum\"}");
    add(2, 0, 11, "{\"type\":\"other\"}");

    assertThat(sizes()).containsExactly(8, 8, 1, 2, 11);
  }

  @Test
  void recordWhoseEnqueuesFillSeveralCountsOnce() {
    add(0, 0, 2_500, "{}");
    add(0, 1, 1, "{}");
    List<String> counted = new ArrayList<>();
    Events events =
        new Events() {
          @Override
          public void sourced(String source, int enqueued, int rejected) {
            counted.add(enqueued + "/" + rejected);
          }
        };
    BitSet refused = new BitSet();
    refused.set(500);
    batch
        .packed()
        .forEach(
            record ->
                requireNonNull(Origins.fromHeader(record.origins().toHeader()))
                    .count(refused, events));

    assertThat(sizes()).containsExactly(1_000, 1_000, 501);
    assertThat(counted).containsExactly("0/1", "0/0", "0/1");
  }
}
