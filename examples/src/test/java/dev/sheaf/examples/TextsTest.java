package dev.sheaf.examples;

import static dev.sheaf.examples.Texts.TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.examples.Texts.Reply;
import dev.sheaf.examples.Texts.Text;
import dev.sheaf.testkit.TestSheaf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextsTest {
  @Test
  void refusalHoldsTheWholeQueueAndSpendsNoAttempt() {
    List<String> called = new ArrayList<>();
    Texts texts =
        new Texts(
            text -> {
              called.add(text.number());
              return new Reply(called.size() == 1 ? 429 : 200, Duration.ofSeconds(30));
            });
    TestSheaf sheaf = TestSheaf.create().handle(TEXT, texts::send);
    sheaf.client().enqueue(TEXT.job(new Text("a", "hello")).retryLimit(0));
    sheaf.advance(Duration.ofSeconds(1));
    sheaf.client().enqueue(TEXT.job(new Text("b", "hello")));

    sheaf.runReady();
    sheaf.advance(Duration.ofSeconds(29));
    sheaf.runReady();
    assertThat(called).containsExactly("a");

    sheaf.advance(Duration.ofSeconds(2));
    sheaf.runReady();
    assertThat(called).containsExactly("a", "a", "b");
    assertThat(sheaf.dead()).isEmpty();
  }
}
