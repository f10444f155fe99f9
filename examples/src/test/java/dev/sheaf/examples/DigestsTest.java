package dev.sheaf.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Receipt;
import dev.sheaf.testkit.TestSheaf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class DigestsTest {
  private final List<List<String>> sent = new ArrayList<>();
  private final TestSheaf sheaf =
      TestSheaf.create().handle(Digests.DIGEST, batch -> sent.add(batch.values()));

  @Test
  void digestGoesWhenThingsAreQuiet() {
    Digests.tell(sheaf.client(), "ann", "e1", "Bob replied");
    sheaf.advance(Duration.ofSeconds(9));
    Digests.tell(sheaf.client(), "ann", "e2", "Eve replied");
    sheaf.advance(Duration.ofSeconds(9));
    assertThat(sheaf.runReady()).isEmpty();

    sheaf.advance(Duration.ofSeconds(1));
    sheaf.runReady();

    assertThat(sent).containsExactly(List.of("Bob replied", "Eve replied"));
  }

  @Test
  void nextDigestWaitsForAMinute() {
    Digests.tell(sheaf.client(), "ann", "e1", "Bob replied");
    sheaf.advance(Duration.ofSeconds(10));
    assertThat(sheaf.runReady()).hasSize(1);

    Digests.tell(sheaf.client(), "ann", "e2", "Eve replied");
    sheaf.advance(Duration.ofSeconds(59));
    assertThat(sheaf.runReady()).isEmpty();
    sheaf.advance(Duration.ofSeconds(1));
    assertThat(sheaf.runReady()).hasSize(1);
  }

  @Test
  void eventThatIsSentAgainIsToldOnce() {
    Receipt first = Digests.tell(sheaf.client(), "ann", "e1", "Bob replied").join();
    sheaf.advance(Duration.ofSeconds(10));
    sheaf.runReady();

    Receipt again = Digests.tell(sheaf.client(), "ann", "e1", "Bob replied").join();
    sheaf.advance(Duration.ofMinutes(5));
    sheaf.runReady();

    assertThat(again.duplicate()).isTrue();
    assertThat(again.id()).isEqualTo(first.id());
    assertThat(sent).containsExactly(List.of("Bob replied"));
  }
}
