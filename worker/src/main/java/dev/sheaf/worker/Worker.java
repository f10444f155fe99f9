package dev.sheaf.worker;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Connection;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafException;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.worker.internal.handle.HandlerTable;
import dev.sheaf.worker.internal.handle.JobRunner;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import dev.sheaf.worker.internal.work.WorkerRuntime;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes jobs from the service and runs their handlers, as a member of its pool's consumer group.
 * Start as many as the work needs, in as many processes.
 *
 * <pre>{@code
 * Worker.builder("localhost:9092").concurrency(8)
 *     .handle(PUSH, batch -> gateway.send(batch.values()))
 *     .run();
 * }</pre>
 */
public final class Worker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

  private final WorkerRuntime runtime;

  private Worker(WorkerRuntime runtime) {
    this.runtime = runtime;
  }

  /** For the namespace {@code sheaf} on these Kafka brokers. */
  public static Builder builder(String bootstrapServers) {
    return builder(Connection.to(bootstrapServers));
  }

  public static Builder builder(Connection connection) {
    return new Builder(connection);
  }

  /**
   * Blocks until the worker has stopped.
   *
   * @throws SheafException if it stopped because it could not go on
   */
  public void join() {
    runtime.join();
  }

  /**
   * Why the worker could not go on, without blocking, as for a health check. It is empty while the
   * worker works, and after a plain {@link #close}. A worker that has failed drains by itself and
   * never starts again.
   */
  public Optional<SheafException> failure() {
    return Optional.ofNullable(runtime.failure());
  }

  /** Why the worker cannot reach Kafka at present. It keeps trying, and needs no restart. */
  public Optional<SheafException> outage() {
    return Optional.ofNullable(runtime.outage());
  }

  /**
   * Drains: takes no more jobs, hands back those not started, and waits for the running ones, up to
   * the drain timeout.
   */
  @Override
  public void close() {
    runtime.close();
  }

  /** The settings and handlers of a worker. A bad setting throws when the worker starts. */
  public static final class Builder {
    private final Connection connection;
    private final HandlerTable handlers = new HandlerTable();
    private String pool = Topics.DEFAULT_POOL;
    private @Nullable List<String> queues;
    private int concurrency = 1;
    private Duration timeout = WorkerSettings.DEFAULT_TIMEOUT;
    private Duration drainTimeout = WorkerSettings.DEFAULT_DRAIN_TIMEOUT;
    private MeterRegistry meters = new CompositeMeterRegistry();

    private Builder(Connection connection) {
      this.connection = connection;
    }

    /**
     * The workers that are scaled together, as one consumer group. The default is {@code default}.
     */
    public Builder pool(String name) {
      pool = name;
      return this;
    }

    /**
     * The queues to take jobs from. The default is the queues of the handled kinds, or all queues
     * with {@link #handleOthers}.
     */
    public Builder queues(String first, String... more) {
      queues = Stream.concat(Stream.of(first), Stream.of(more)).toList();
      return this;
    }

    /** How many jobs run at once, each on a thread of its own. The default is 1. */
    public Builder concurrency(int slots) {
      concurrency = slots;
      return this;
    }

    /**
     * How long a handler may run before it is interrupted and has failed. The default is 1 hour.
     */
    public Builder timeout(Duration limit) {
      timeout = limit;
      return this;
    }

    /**
     * How long draining waits for running jobs before it interrupts them and hands them back. The
     * default is 25 seconds.
     */
    public Builder drainTimeout(Duration limit) {
      drainTimeout = limit;
      return this;
    }

    /** Where to record busy slots, handler time and outcomes. By default they are not recorded. */
    public Builder meterRegistry(MeterRegistry registry) {
      meters = registry;
      return this;
    }

    public <P> Builder handle(JobKind<P> kind, Handler<Work<P>> handler) {
      handlers.add(kind, handler);
      return this;
    }

    public <P, I> Builder handle(BatchKind<P, I> kind, Handler<Batch<P, I>> handler) {
      handlers.add(kind, handler);
      return this;
    }

    /** Handles every type that has no handler of its own. Without this, such a job fails. */
    public Builder handleOthers(Handler<Work<JsonNode>> handler) {
      handlers.addForOthers(handler);
      return this;
    }

    /**
     * Starts the worker in the background. Close it to stop it.
     *
     * @throws SheafException within seconds, if Kafka is unreachable or has never seen the service
     */
    public Worker start() {
      if (handlers.isEmpty()) {
        throw new IllegalStateException("the worker has no handler; call handle() first");
      }
      WorkerSettings settings =
          new WorkerSettings(
              pool,
              queues != null ? queues : handlers.queues(),
              concurrency,
              timeout,
              drainTimeout,
              WorkerSettings.NO_JOB_LIMIT);
      JobRunner runner =
          handlers.snapshot(
              connection.tracing(), pool, thrown -> LOG.debug("A handler threw", thrown));
      return new Worker(WorkerRuntime.start(connection, settings, runner, meters));
    }

    /**
     * Starts the worker and blocks until the JVM shuts down, as on SIGTERM. It drains first.
     *
     * @throws SheafException if the worker cannot start, or cannot go on
     */
    public void run() {
      try (Worker worker = start()) {
        Runtime.getRuntime().addShutdownHook(new Thread(worker::close, "sheaf-drain"));
        worker.join();
      }
    }
  }
}
