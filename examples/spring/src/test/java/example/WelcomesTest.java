package example;

import static example.Welcomes.WELCOME;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.spring.SheafOutbox;
import dev.sheaf.spring.SheafTest;
import dev.sheaf.testkit.TestSheaf;
import example.Welcomes.Welcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;

@SheafTest(Welcomes.class)
class WelcomesTest {
  @Test
  void followersShareOneCall(@Autowired SheafOutbox outbox, @Autowired TestSheaf sheaf) {
    outbox.enqueue(WELCOME.job(new Welcome(List.of("a"))));
    outbox.enqueue(WELCOME.job(new Welcome(List.of("b"))));
    assertThat(sheaf.runReady()).map(WELCOME::itemsOf).containsExactly(List.of("a", "b"));
  }
}
