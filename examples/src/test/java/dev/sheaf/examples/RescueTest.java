package dev.sheaf.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Enqueue;
import dev.sheaf.testkit.TestSheaf;
import java.util.List;
import org.junit.jupiter.api.Test;

class RescueTest {
  @Test
  void onlyTheJobWithTheDeviceRunsAtOnce() {
    TestSheaf sheaf = TestSheaf.create().handleOthers(work -> {}).queues("urgent");
    for (String device : List.of("d12", "d123")) {
      sheaf
          .client()
          .enqueue(
              Enqueue.of("push", List.of(device))
                  .queue("push")
                  .runAt(sheaf.clock().instant().plusSeconds(60)));
    }

    assertThat(Rescue.hurry(sheaf.client(), "d123")).isOne();
    assertThat(sheaf.runReady()).map(job -> job.payload().toString()).containsExactly("[\"d123\"]");
  }
}
