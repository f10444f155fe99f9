package dev.sheaf.proof.e2e.spring;

import dev.sheaf.bench.internal.baseline.Postgres;
import dev.sheaf.proof.e2e.Tools;
import java.io.IOException;
import javax.sql.DataSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** A real PostgreSQL of one test class's own. */
record Database(Postgres server, DataSource source) implements AutoCloseable {
  /** Skips the test, aloud, where there is none. */
  static Database start() throws IOException, InterruptedException {
    Tools.assume(Postgres.isInstalled(), "PostgreSQL is not installed");
    Postgres server = new Postgres();
    return new Database(server, new DriverManagerDataSource(server.jdbcUrl()));
  }

  JdbcTemplate sql() {
    return new JdbcTemplate(source);
  }

  int rows() {
    return sql().queryForObject("SELECT count(*) FROM sheaf_outbox", Integer.class);
  }

  @Override
  public void close() {
    server.close();
  }
}
