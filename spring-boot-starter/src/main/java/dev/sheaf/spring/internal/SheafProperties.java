package dev.sheaf.spring.internal;

import dev.sheaf.worker.Worker;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code sheaf}. Editors show the text of each parameter, so it has no markup.
 *
 * @param enabled Whether to set up Sheaf at all.
 * @param namespace Prefix of the service's topics and groups.
 * @param timeout How long a call waits for Kafka or for the service's answer.
 */
@ConfigurationProperties(prefix = "sheaf", ignoreUnknownFields = false)
public record SheafProperties(
    @DefaultValue("true") boolean enabled,
    @DefaultValue("sheaf") String namespace,
    @DefaultValue("30s") Duration timeout,
    @DefaultValue OwnKafka kafka,
    @DefaultValue Working worker,
    @DefaultValue Outbox outbox) {

  /**
   * Where Sheaf's Kafka differs from the application's.
   *
   * @param bootstrapServers Brokers of another cluster than the application's. With this, nothing
   *     under spring.kafka is used.
   * @param properties Kafka client properties for Sheaf alone, over those of spring.kafka.
   */
  public record OwnKafka(
      @DefaultValue List<String> bootstrapServers, @DefaultValue Map<String, String> properties) {}

  /**
   * The worker's settings.
   *
   * @param enabled Whether this instance runs its SheafHandler beans.
   * @param pool Name of the workers that are scaled together, as one consumer group.
   * @param queues Queues to take jobs from. By default, those of the handled kinds.
   * @param concurrency How many jobs run at once.
   * @param timeout How long a handler may run before it is interrupted and has failed.
   * @param drainTimeout How long stopping waits for running jobs before it hands them back.
   */
  public record Working(
      @DefaultValue("true") boolean enabled,
      @DefaultValue("default") String pool,
      @DefaultValue List<String> queues,
      @DefaultValue("1") int concurrency,
      @DefaultValue("1h") Duration timeout,
      @DefaultValue("25s") Duration drainTimeout) {
    /** A worker starts in the background, so its settings are checked here, where they can fail. */
    public Working {
      queues =
          new WorkerSettings(
                  pool, queues, concurrency, timeout, drainTimeout, WorkerSettings.NO_JOB_LIMIT)
              .queues();
    }

    public Worker.Builder applyTo(Worker.Builder worker) {
      if (!queues.isEmpty()) {
        worker.queues(queues.get(0), queues.stream().skip(1).toArray(String[]::new));
      }
      return worker.pool(pool).concurrency(concurrency).timeout(timeout).drainTimeout(drainTimeout);
    }
  }

  /**
   * The outbox's settings.
   *
   * @param enabled Whether there is a SheafOutbox, which needs its table in PostgreSQL.
   * @param table Name of the table, perhaps with its schema.
   * @param dataSource Name of the DataSource bean that has the table. By default, the primary one.
   * @param relay Whether this instance sends the table's rows.
   * @param pollInterval How often an idle relay looks for rows that it was not told of.
   */
  public record Outbox(
      @DefaultValue("false") boolean enabled,
      @DefaultValue("sheaf_outbox") String table,
      @Nullable String dataSource,
      @DefaultValue("true") boolean relay,
      @DefaultValue("1s") Duration pollInterval) {
    public Outbox {
      if (!table.matches("([A-Za-z_]\\w{0,62}\\.)?[A-Za-z_]\\w{0,62}")) {
        throw new IllegalArgumentException(
            "the table must be NAME or SCHEMA.NAME, of letters, digits and _, not " + table);
      }
      if (pollInterval.compareTo(Duration.ofMillis(10)) < 0
          || pollInterval.compareTo(Duration.ofHours(1)) > 0) {
        throw new IllegalArgumentException(
            "the poll interval must be from 10 ms to 1 hour, not " + pollInterval);
      }
    }
  }
}
