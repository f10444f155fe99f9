package dev.sheaf.spring.internal.outbox;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Limits;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Every statement on the table of {@code outbox-postgresql.sql}. */
public final class OutboxTable {
  /** A payload at its limit, with settings at theirs. Only a list can be longer. */
  static final int ROW_BYTES = Limits.LARGE_PAYLOAD_BYTES + Limits.ENQUEUE_BYTES;

  private static final int PAGE_ROWS = 2_000;
  private static final int PAGE_BYTES = 4 << 20;

  /** The first half of the advisory lock's key, "Shea" in ASCII. The second is the table's oid. */
  private static final int LOCK_CLASS = 0x53686561;

  /** {@code enqueue} is null if it is longer than {@link #ROW_BYTES}. */
  record Row(long id, String idempotencyKey, @Nullable String enqueue) {}

  /** {@code oldest} is the age of the first row to send, if there is one. */
  record Backlog(@Nullable Duration oldest, long refused) {}

  private final JdbcTemplate jdbc;
  private final TransactionTemplate transactions;

  /** What transactions are bound to: the data source, less a transaction-aware proxy. */
  private final DataSource resource;

  private final String name;

  /** The name must be safe to put in SQL. */
  public OutboxTable(DataSource source, String name) {
    this.jdbc = new JdbcTemplate(source);
    DataSourceTransactionManager manager = new DataSourceTransactionManager(source);
    this.transactions = new TransactionTemplate(manager);
    this.resource = requireNonNull(manager.getDataSource());
    this.name = name;
  }

  String name() {
    return name;
  }

  /**
   * In the caller's transaction. With one that is on another resource, the row would be committed
   * at once or, if the pool has autocommit off, never.
   */
  void insert(String enqueue) {
    if (!TransactionSynchronizationManager.hasResource(resource)) {
      throw TableOutbox.noTransaction();
    }
    jdbc.execute(
        (Connection connection) -> {
          // Any query within another resource's transaction binds a connection too.
          if (connection.getAutoCommit()) {
            throw TableOutbox.noTransaction();
          }
          try (PreparedStatement insert =
              connection.prepareStatement("INSERT INTO " + name + " (enqueue) VALUES (?)")) {
            insert.setString(1, enqueue);
            return insert.executeUpdate();
          }
        });
  }

  Backlog backlog() {
    String query =
        """
        SELECT (SELECT (extract(epoch FROM clock_timestamp() - created_at) * 1000)::bigint
                FROM %1$s WHERE error IS NULL ORDER BY id LIMIT 1),
               (SELECT count(*) FROM %1$s WHERE error IS NOT NULL)
        """;
    return requireNonNull(
        jdbc.queryForObject(
            query.formatted(name),
            (row, number) -> {
              Long millis = row.getObject(1, Long.class);
              return new Backlog(millis == null ? null : Duration.ofMillis(millis), row.getLong(2));
            }));
  }

  /**
   * Runs {@code turn} in a transaction that no other relay's overlaps, and gives its result, or
   * null at once if another has the turn. The database ends a turn that is silent for {@code
   * patience}, as when its host has vanished.
   */
  <T> @Nullable T inTurn(Duration patience, Supplier<T> turn) {
    return transactions.execute(
        status -> {
          // Under a stricter level, the rows would be those from before the lock was got.
          jdbc.execute(
              "SET TRANSACTION ISOLATION LEVEL READ COMMITTED;"
                  + " SET LOCAL idle_in_transaction_session_timeout = "
                  + patience.toMillis());
          Boolean locked =
              jdbc.queryForObject(
                  "SELECT pg_try_advisory_xact_lock(?, ?::regclass::oid::int)",
                  Boolean.class,
                  LOCK_CLASS,
                  name);
          return Boolean.TRUE.equals(locked) ? turn.get() : null;
        });
  }

  /** The first rows to send, in order: as many as fit the limits, and at least one. */
  List<Row> firstRows() {
    String query =
        """
        SELECT id, idempotency_key, CASE WHEN bytes <= ? THEN enqueue END
        FROM (SELECT *, sum(bytes) OVER (ORDER BY id) - bytes AS bytes_before
              FROM (SELECT id, idempotency_key, enqueue, octet_length(enqueue) AS bytes
                    FROM %s WHERE error IS NULL ORDER BY id LIMIT %s) AS page) AS summed
        WHERE bytes_before < ? ORDER BY id
        """;
    return jdbc.query(
        query.formatted(name, PAGE_ROWS),
        (row, number) -> new Row(row.getLong(1), row.getString(2), row.getString(3)),
        ROW_BYTES,
        PAGE_BYTES);
  }

  void delete(List<Long> ids) {
    jdbc.update(
        "DELETE FROM " + name + " WHERE id = ANY (?)",
        statement ->
            statement.setArray(
                1, statement.getConnection().createArrayOf("bigint", ids.toArray())));
  }

  /** PostgreSQL's text cannot hold a NUL, which the cause may quote. */
  void refuse(long id, String cause) {
    jdbc.update("UPDATE " + name + " SET error = ? WHERE id = ?", cause.replace("\0", "\\0"), id);
  }
}
