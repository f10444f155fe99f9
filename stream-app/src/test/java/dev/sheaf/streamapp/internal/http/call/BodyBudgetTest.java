package dev.sheaf.streamapp.internal.http.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sheaf.client.internal.kafka.Threads;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class BodyBudgetTest {
  private static final long MINUTE = TimeUnit.MINUTES.toNanos(1);

  private final BodyBudget budget = new BodyBudget(100);
  private final BodyBudget.Share first = budget.share();

  @Test
  void largeBodiesTakeTurnsInOrderAndSmallOnesPass() {
    first.awaitTurn(60);
    BodyBudget.Share second = budget.share();
    Thread beyondTheBudget = waiting(second, 1_000);
    Thread thatWouldFit = waiting(budget.share(), 10);
    budget.share().addSmall(1_000_000);

    first.close();
    await().until(() -> !beyondTheBudget.isAlive());
    assertThat(thatWouldFit.isAlive()).isTrue();
    second.keepOnly(90);
    await().until(() -> !thatWouldFit.isAlive());
  }

  @Test
  void slowBodyLosesItsTurnOnlyWhileAnotherWaits() {
    first.awaitTurn(100);
    assertThat(first.isTooSlow(1_000, MINUTE)).isFalse();

    waiting(budget.share(), 1);
    assertThat(first.isTooSlow(1_000, MINUTE)).isTrue();
    assertThat(first.isTooSlow(60_000_000, MINUTE)).isFalse();
    assertThat(budget.share().isTooSlow(1_000, MINUTE)).isFalse();
    first.close();
  }

  private static Thread waiting(BodyBudget.Share share, int bytes) {
    Thread thread = Threads.start("waiting", () -> share.awaitTurn(bytes));
    await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
    return thread;
  }
}
