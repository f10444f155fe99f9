package dev.sheaf.engine.internal.shard.state;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class CacheBudgetTest {
  @Test
  void shardKeepsOneBatchThatIsLargerThanItsShareButNotAtAnyPrice() {
    CacheBudget budget = new CacheBudget(800, 8);
    budget.change(700 + 150);
    assertThat(budget.isPassedBy(100, false)).isFalse();
    assertThat(budget.isPassedBy(150, false)).isTrue();
    assertThat(budget.isPassedBy(150, true)).isFalse();

    budget.change(400);
    assertThat(budget.isPassedBy(150, true)).isTrue();
  }
}
