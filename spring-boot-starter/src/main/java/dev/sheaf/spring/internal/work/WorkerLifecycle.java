package dev.sheaf.spring.internal.work;

import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.spring.internal.health.Reporting;
import dev.sheaf.worker.Worker;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;

/**
 * Keeps a worker running from when all beans are ready until before any is destroyed. It starts one
 * as soon as Kafka lets it, and another if that one fails.
 */
public final class WorkerLifecycle implements SmartLifecycle, Reporting {
  private static final Logger LOG = LoggerFactory.getLogger(WorkerLifecycle.class);

  /** That of Spring's Kafka listeners: after the web server's start, and before its stop. */
  private static final int PHASE = DEFAULT_PHASE - 100;

  private static final Duration BETWEEN_TRIES = Duration.ofSeconds(1);
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(10);

  private final Worker.@Nullable Builder builder;

  /** The thread that starts workers. It and the next two change only under this object's lock. */
  private volatile @Nullable Thread keeper;

  private volatile @Nullable Worker worker;
  private volatile @Nullable String problem;

  /** The builder is null for an application that has no handler. */
  public WorkerLifecycle(Worker.@Nullable Builder builder) {
    this.builder = builder;
  }

  @Override
  public synchronized void start() {
    Worker.Builder settings = builder;
    if (settings != null && keeper == null) {
      Thread thread = Threads.named("keeper").newThread(() -> keep(settings));
      // An application with no web server must stay up while it waits for Kafka.
      thread.setDaemon(false);
      problem = null;
      keeper = thread;
      thread.start();
    }
  }

  /** Blocks while the worker drains, so Spring's limit on a phase cannot cut that short. */
  @Override
  public void stop() {
    Thread stopped;
    Worker running;
    synchronized (this) {
      stopped = keeper;
      running = worker;
      keeper = null;
      worker = null;
    }
    if (running != null) {
      running.close();
    }
    if (stopped != null) {
      stopped.interrupt();
      Threads.join(stopped, Duration.ofSeconds(5));
    }
  }

  @Override
  public boolean isRunning() {
    return keeper != null;
  }

  @Override
  public int getPhase() {
    return PHASE;
  }

  @Override
  public Report report() {
    if (builder == null) {
      return new Report(State.UP, Map.of());
    }
    Worker running = worker;
    String cause =
        running == null
            ? problem
            : running.failure().or(running::outage).map(Throwable::getMessage).orElse(null);
    if (!isRunning()) {
      return report(State.UNKNOWN, "stopped");
    }
    if (cause != null) {
      return report(State.DOWN, cause);
    }
    return running == null ? report(State.UNKNOWN, "connecting") : report(State.UP, "running");
  }

  private static Report report(State state, String detail) {
    return new Report(state, Map.of("worker", detail));
  }

  private void keep(Worker.Builder settings) {
    try {
      while (isWanted()) {
        Duration pause = BETWEEN_TRIES;
        try (Worker started = settings.start()) {
          if (adopt(started)) {
            pause = AFTER_FAILURE;
            started.join();
          }
          return;
        } catch (RuntimeException e) {
          note(String.valueOf(e.getMessage()));
        }
        Thread.sleep(pause.toMillis());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isWanted() {
    return Thread.currentThread().equals(keeper);
  }

  private synchronized boolean adopt(Worker started) {
    if (isWanted()) {
      LOG.info("The worker has started");
      worker = started;
      problem = null;
    }
    return isWanted();
  }

  private synchronized void note(String cause) {
    if (isWanted()) {
      if (!cause.equals(problem)) {
        LOG.warn("The worker keeps trying to start: {}", cause);
      }
      problem = cause;
      worker = null;
    }
  }
}
