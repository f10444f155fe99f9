package dev.sheaf.spring.internal.outbox;

import dev.sheaf.client.Connection;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.client.internal.send.LateChannel;
import dev.sheaf.spring.internal.health.Reporting;
import dev.sheaf.spring.internal.outbox.OutboxTable.Backlog;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.BadSqlGrammarException;

/**
 * Sends the table's rows and deletes them. The relays of one table take turns. A row that is sent
 * again after a crash has the same idempotency key, so the service takes it once.
 */
public final class OutboxRelay implements SmartLifecycle, Reporting {
  private static final Logger LOG = LoggerFactory.getLogger(OutboxRelay.class);

  /** Below the web server's and the worker's, so that it stops after their last commits. */
  private static final int PHASE = DEFAULT_PHASE - 4_096;

  private static final Duration LAST_ROWS = Duration.ofSeconds(5);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(1);
  private static final long FIRST_WAIT_FOR_TURN_MS = 5;

  private final OutboxTable table;
  private final Connection connection;
  private final long pollMs;
  private final Counter sent;
  private final Semaphore wakes = new Semaphore(0);

  private volatile @Nullable Thread thread;
  private volatile @Nullable String problem;

  /** When the first waiting row was written, by {@link System#nanoTime}. */
  private volatile @Nullable Long waitingSince;

  private volatile long refused;

  public OutboxRelay(
      OutboxTable table, Connection connection, Duration poll, MeterRegistry meters) {
    this.table = table;
    this.connection = connection;
    this.pollMs = poll.toMillis();
    sent =
        Counter.builder("sheaf.outbox.sent")
            .description("Rows that this relay has sent and deleted")
            .register(meters);
    Gauge.builder("sheaf.outbox.oldest", this, OutboxRelay::oldestSeconds)
        .description("The age of the first row that waits to be sent")
        .baseUnit("seconds")
        .register(meters);
    Gauge.builder("sheaf.outbox.refused", this, relay -> relay.refused)
        .description("Rows that stay in the table, with an error")
        .register(meters);
  }

  /** Has the relay look for rows now. */
  public void wake() {
    if (wakes.availablePermits() == 0) {
      wakes.release();
    }
  }

  @Override
  public synchronized void start() {
    if (thread == null) {
      Thread started = Threads.named("relay").newThread(this::run);
      thread = started;
      started.start();
    }
  }

  /** Goes on for a few seconds if rows are left. Those that remain wait for another relay. */
  @Override
  public synchronized void stop() {
    Thread stopped = thread;
    if (stopped != null) {
      thread = null;
      wake();
      Threads.join(stopped, LAST_ROWS);
      stopped.interrupt();
    }
  }

  @Override
  public boolean isRunning() {
    return thread != null;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }

  @Override
  public Report report() {
    String cause = problem;
    if (!isRunning()) {
      return new Report(State.UNKNOWN, Map.of("outbox", "stopped"));
    }
    return new Report(
        cause == null ? State.UP : State.DOWN,
        Map.of("outbox", cause == null ? "running" : cause, "outboxRefused", refused));
  }

  private void run() {
    try (Channel channel =
        new LateChannel(() -> new Gateway(connection), connection.timeout(AFTER_FAILURE))) {
      long waitForTurnMs = FIRST_WAIT_FOR_TURN_MS;
      while (!Thread.currentThread().isInterrupted()) {
        // Both come before the look, so that no commit goes unseen.
        wakes.drainPermits();
        boolean isLast = !Thread.currentThread().equals(thread);
        try {
          boolean waiting = look();
          boolean moved = waiting && takeTurn(channel);
          recovered();
          if (isLast && !waiting) {
            return;
          }
          if (waiting && !moved) {
            pause(Math.min(waitForTurnMs, pollMs));
            waitForTurnMs = Math.min(2 * waitForTurnMs, pollMs);
          } else {
            waitForTurnMs = FIRST_WAIT_FOR_TURN_MS;
            pause(moved ? 0 : pollMs);
          }
        } catch (RuntimeException | OutOfMemoryError e) {
          if (isLast || Thread.currentThread().isInterrupted()) {
            LOG.warn("The outbox's relay stops, and leaves its rows: {}", describe(e));
            return;
          }
          failed(describe(e));
          Thread.sleep(AFTER_FAILURE.toMillis());
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Whether a row waits to be sent. */
  private boolean look() {
    Backlog backlog = table.backlog();
    Duration oldest = backlog.oldest();
    waitingSince = oldest == null ? null : System.nanoTime() - oldest.toNanos();
    refused = backlog.refused();
    return oldest != null;
  }

  /** Whether it was this relay's turn. */
  private boolean takeTurn(Channel channel) {
    // Throws until it has connected, so that a relay with no Kafka keeps no other from its turn.
    channel.kafka();
    Shipment shipment =
        table.inTurn(
            connection.timeout().multipliedBy(2),
            () -> {
              Shipment page = Shipment.send(table.firstRows(), channel);
              table.delete(page.sent());
              page.refused().forEach(table::refuse);
              return page;
            });
    if (shipment == null) {
      return false;
    }
    sent.increment(shipment.sent().size());
    shipment
        .refused()
        .forEach(
            (id, cause) ->
                LOG.error("Row {} of {} is refused, and stays there: {}", id, table.name(), cause));
    SheafException failure = shipment.failure();
    if (failure != null) {
      throw failure;
    }
    return true;
  }

  @SuppressWarnings("ReturnValueIgnored") // A wake and a timeout both lead to a look.
  private void pause(long millis) throws InterruptedException {
    wakes.tryAcquire(millis, TimeUnit.MILLISECONDS);
  }

  private void failed(String cause) {
    if (!cause.equals(problem)) {
      LOG.warn("The outbox's relay keeps trying: {}", cause);
    }
    problem = cause;
  }

  private void recovered() {
    if (problem != null) {
      LOG.info("The outbox's relay works again");
      problem = null;
    }
  }

  private String describe(Throwable failure) {
    if (failure instanceof SheafException) {
      return String.valueOf(failure.getMessage());
    }
    String cause = NestedExceptionUtils.getMostSpecificCause(failure).toString();
    String line = cause.lines().findFirst().orElse(cause);
    return failure instanceof BadSqlGrammarException
        ? "%s must be a table in PostgreSQL, as dev/sheaf/spring/outbox-postgresql.sql makes it: %s"
            .formatted(table.name(), line)
        : line;
  }

  private double oldestSeconds() {
    Long since = waitingSince;
    return since == null ? 0 : (System.nanoTime() - since) / 1e9;
  }
}
