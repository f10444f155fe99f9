package dev.sheaf.bench.internal.measure;

import com.zaxxer.hikari.HikariDataSource;
import dev.sheaf.bench.internal.baseline.Postgres;
import dev.sheaf.bench.internal.report.Samples;
import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Tracing;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.spring.SheafOutbox;
import dev.sheaf.spring.internal.outbox.OutboxRelay;
import dev.sheaf.spring.internal.outbox.OutboxTable;
import dev.sheaf.spring.internal.outbox.TableOutbox;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/** The outbox's relay between PostgreSQL and a running service, whose worker tallies each item. */
public final class Relaying implements AutoCloseable {
  private static final PushWorkload WORKLOAD =
      PushWorkload.folding("push", 1, 1_000, rules -> rules);
  private static final int WARM_UP = 20;

  private final Postgres postgres = new Postgres();
  private final HikariDataSource pool = new HikariDataSource();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Tally tally = new Tally();
  private final OutboxTable table = new OutboxTable(pool, "sheaf_outbox");
  private final LocalSheaf sheaf;
  private final OutboxRelay relay;

  private Relaying(ContenderRun run) throws IOException, InterruptedException {
    postgres.createOutbox();
    pool.setJdbcUrl(postgres.jdbcUrl());
    KafkaClients kafka = run.rig().newNamespace();
    sheaf = LocalSheaf.start(run.rig(), kafka, WORKLOAD, tally);
    relay = new OutboxRelay(table, kafka.connection(), Duration.ofSeconds(1), meters);
  }

  /** Rows a second, from a new relay's start until it has deleted a backlog. */
  public static void rate(ContenderRun run, boolean oneOrderKey) throws Exception {
    int rows = run.scaled(100_000);
    try (Relaying outbox = new Relaying(run)) {
      new JdbcTemplate(outbox.pool)
          .update(
              "INSERT INTO sheaf_outbox (enqueue) SELECT unnest(?)",
              (Object)
                  IntStream.range(0, rows)
                      .mapToObj(WORKLOAD::enqueue)
                      .map(enqueue -> oneOrderKey ? enqueue.orderKey("one") : enqueue)
                      .map(Enqueue::toJson)
                      .toArray(String[]::new));
      run.reportRate(
          rows,
          () -> {
            outbox.relay.start();
            outbox.awaitSent(rows);
          });
      outbox.tally.await(rows);
    }
  }

  /** Milliseconds from just before a commit until Kafka has its row, and the row is deleted. */
  public static void delay(ContenderRun run) throws Exception {
    int count = WARM_UP + run.scaled(200);
    try (Relaying outbox = new Relaying(run)) {
      SheafOutbox writer = new TableOutbox(outbox.table, Tracing.none(), outbox.relay::wake);
      var transaction = new TransactionTemplate(new DataSourceTransactionManager(outbox.pool));
      outbox.relay.start();
      List<Double> millis = new ArrayList<>();
      long[] written = new long[1];
      for (int item = 0; item < count; item++) {
        Enqueue enqueue = WORKLOAD.enqueue(item);
        transaction.executeWithoutResult(
            status -> {
              writer.enqueue(enqueue);
              written[0] = System.nanoTime();
            });
        outbox.awaitSent(item + 1);
        millis.add((System.nanoTime() - written[0]) / 1e6);
        Waiting.pause(Duration.ofMillis(50));
      }
      outbox.tally.await(count);
      Samples samples = new Samples(millis.subList(WARM_UP, count));
      run.report(samples.percentile(99));
      run.figures().add("outbox_idle_p50_ms", samples.median());
    }
  }

  private void awaitSent(int rows) {
    Waiting.forCount(
        "rows sent",
        rows,
        Duration.ofMillis(1),
        () -> (long) meters.counter("sheaf.outbox.sent").count());
  }

  @Override
  public void close() {
    try (postgres;
        pool;
        sheaf) {
      relay.stop();
    }
  }
}
