package dev.sheaf.spring;

import static dev.sheaf.spring.Apps.PUSH;
import static dev.sheaf.spring.Apps.push;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.testkit.TestSheaf;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

class KitOutboxTest {
  private final PlatformTransactionManager database =
      new DataSourceTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:"));

  @Test
  void keepsToTransactionsAndSavepointsAsTheRealOneDoes() {
    TransactionTemplate transaction = new TransactionTemplate(database);
    transaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_NESTED);
    Apps.onTheKit()
        .withPropertyValues("sheaf.outbox.enabled=true")
        .withBean(PlatformTransactionManager.class, () -> database)
        .run(
            context -> {
              SheafOutbox outbox = context.getBean(SheafOutbox.class);
              TestSheaf kit = context.getBean(TestSheaf.class);
              Runnable rolledBack =
                  () ->
                      transaction.executeWithoutResult(
                          status -> {
                            outbox.enqueue(PUSH.job(push("undone")));
                            status.setRollbackOnly();
                          });
              rolledBack.run();
              transaction.executeWithoutResult(
                  status -> {
                    outbox.enqueue(PUSH.job(push("a")));
                    rolledBack.run();
                    outbox.enqueue(PUSH.job(push("b")));
                    assertThat(kit.jobs()).isEmpty();
                  });
              assertThat(kit.jobs().stream().flatMap(job -> PUSH.itemsOf(job).stream()))
                  .containsExactly("a", "b");
              assertThatThrownBy(() -> outbox.enqueue(PUSH.job(push("c"))))
                  .hasMessageContaining("needs a transaction");
            });
  }
}
