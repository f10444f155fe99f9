package dev.sheaf.streamapp.internal.service;

import dev.sheaf.client.internal.kafka.Threads;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats an instance's background work, which may wait on Kafka and so suits no stream thread. */
final class Chores implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Chores.class);

  /** A thread each, so that one that waits for Kafka holds up no other. */
  private final ScheduledThreadPoolExecutor threads =
      new ScheduledThreadPoolExecutor(0, Threads.named("chores"));

  /** Logs a chore's failure once, and again only after it has worked in between. */
  @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own failures.
  void every(Duration pause, String what, Runnable chore) {
    AtomicBoolean failing = new AtomicBoolean();
    threads.setCorePoolSize(threads.getCorePoolSize() + 1);
    threads.scheduleWithFixedDelay(
        () -> {
          try {
            chore.run();
            failing.set(false);
          } catch (RuntimeException e) {
            if (!failing.getAndSet(true) && !threads.isShutdown()) {
              LOG.warn("Cannot {} for now: {}", what, e.getMessage());
            }
          }
        },
        0,
        pause.toMillis(),
        TimeUnit.MILLISECONDS);
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
