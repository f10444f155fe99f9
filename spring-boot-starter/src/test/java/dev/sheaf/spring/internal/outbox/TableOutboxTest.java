package dev.sheaf.spring.internal.outbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.Batching;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Tracing;
import dev.sheaf.spring.SheafOutbox;
import dev.sheaf.spring.internal.test.MemoryOutbox;
import dev.sheaf.testkit.TestSheaf;
import java.util.Collections;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

/** A call throws if its row would never run. */
class TableOutboxTest {
  private static final String URL = "jdbc:h2:mem:outbox;DB_CLOSE_DELAY=-1";
  private static final Enqueue SMALL = Enqueue.of("t", 1);

  private final DataSource plain = new DriverManagerDataSource(URL);

  /** As pools for JPA often are. */
  private final DataSource withoutAutocommit = new DriverManagerDataSource(URL + ";AUTOCOMMIT=OFF");

  private final JdbcTemplate sql = new JdbcTemplate(plain);

  @BeforeEach
  void createTable() {
    sql.execute("CREATE TABLE outbox (enqueue text)");
  }

  @AfterEach
  void dropTable() {
    sql.execute("DROP TABLE outbox");
  }

  @Test
  void transactionOnAnotherSourceWillNotDoThoughAutocommitIsOff() {
    assertThatThrownBy(() -> commit(plain, on(withoutAutocommit), SMALL))
        .hasMessageContaining("needs a transaction");
    commit(withoutAutocommit, on(withoutAutocommit), SMALL);
    assertThat(rows()).isOne();
  }

  @Test
  void proxyOfTheTransactionsSourceWillDo() {
    commit(plain, on(new TransactionAwareDataSourceProxy(plain)), SMALL);
    assertThat(rows()).isOne();
  }

  @Test
  void listThatIsTooLongForARowIsRefusedBeforeTheCommitAlsoOnTheKit() {
    Enqueue list =
        Enqueue.of("t", Collections.nCopies(70, "é".repeat(250_000)))
            .batch(Batching.list(".", 10))
            .validate();
    assertThatThrownBy(() -> commit(plain, on(plain), list)).hasMessageContaining("in parts");
    assertThat(rows()).isZero();
    SheafOutbox onTheKit = new MemoryOutbox(TestSheaf.create().client(), Tracing.none(), true);
    assertThatThrownBy(() -> commit(plain, onTheKit, list)).hasMessageContaining("in parts");
  }

  private static SheafOutbox on(DataSource source) {
    return new TableOutbox(new OutboxTable(source, "outbox"), Tracing.none(), () -> {});
  }

  private static void commit(DataSource source, SheafOutbox outbox, Enqueue enqueue) {
    new TransactionTemplate(new DataSourceTransactionManager(source))
        .executeWithoutResult(status -> outbox.enqueue(enqueue));
  }

  private int rows() {
    return sql.queryForObject("SELECT count(*) FROM outbox", Integer.class);
  }
}
