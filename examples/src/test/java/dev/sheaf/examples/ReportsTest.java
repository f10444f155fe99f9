package dev.sheaf.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.testkit.TestSheaf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReportsTest {
  @Test
  void reportIsMadeOnFiveDaysOfAWeek() {
    List<String> made = new ArrayList<>();
    TestSheaf sheaf =
        TestSheaf.create().handle(Reports.REPORT, job -> made.add(job.payload().name()));
    Reports.install(sheaf.client());
    for (int day = 0; day < 7; day++) {
      sheaf.advance(Duration.ofDays(1));
      sheaf.runReady();
    }
    assertThat(made).hasSize(5).containsOnly("sales");
  }
}
