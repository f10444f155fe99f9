package dev.sheaf.streamapp.internal.service;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AbandonedTransactionsTest {
  @Test
  void onlyATransactionFromBeforeTheRebalanceIsOldEnough() {
    assertThat(AbandonedTransactions.leastAge(ofSeconds(1))).isEqualTo(ofSeconds(5));
    assertThat(AbandonedTransactions.leastAge(ofSeconds(8))).isEqualTo(ofSeconds(8));
    assertThat(AbandonedTransactions.leastAge(ofSeconds(15))).isNull();
  }
}
