package dev.sheaf.testkit;

import static dev.sheaf.testkit.Fixtures.KIND;
import static dev.sheaf.testkit.Fixtures.batched;
import static dev.sheaf.testkit.Fixtures.ids;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.BatchKind;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DigestTimesTest {
  @Test
  void digestsStartWhenMaxDelayMinIntervalAndQuietAllow() {
    BatchKind<Fixtures.Ids, Integer> digest =
        batched(KIND, 100)
            .maxDelay(Duration.ofSeconds(60))
            .quiet(Duration.ofSeconds(10))
            .minInterval(Duration.ofSeconds(60));
    List<Integer> events = new ArrayList<>();
    List<Integer> starts = new ArrayList<>();
    TestSheaf sheaf = TestSheaf.create().handle(digest, batch -> events.addAll(batch.values()));

    for (int second = 0; second < 400; second++) {
      if (!sheaf.runReady().isEmpty()) {
        starts.add(second);
      }
      if ((second <= 88 && second % 4 == 0) || second == 200 || second == 215) {
        sheaf.client().enqueue(digest.job(ids(second)));
      }
      sheaf.advance(Duration.ofSeconds(1));
    }

    assertThat(starts).containsExactly(60, 120, 210, 270);
    assertThat(events).hasSize(25).isSorted().doesNotHaveDuplicates();
  }
}
