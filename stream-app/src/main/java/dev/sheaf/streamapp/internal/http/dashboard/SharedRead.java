package dev.sheaf.streamapp.internal.http.dashboard;

import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.Threads;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A blocking read that runs only when asked for. Those who ask while it runs share its answer, so
 * any number of viewers cost one thread, and that thread ends when they have left.
 */
final class SharedRead<T> implements AutoCloseable {
  /** Lets a read that keeps to its limit fail with its own, better message. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private final String what;
  private final Duration limit;
  private final Runnable release;
  private final Duration linger;
  private final ScheduledThreadPoolExecutor thread;
  private final Map<Object, CompletableFuture<T>> reads = new HashMap<>();
  private @Nullable Future<?> releasing;

  /** {@code release} runs on the reading thread, once nobody has asked for {@code linger}. */
  SharedRead(String what, Duration limit, Runnable release, Duration linger) {
    this.what = what;
    this.limit = limit;
    this.release = release;
    this.linger = linger;
    thread = new ScheduledThreadPoolExecutor(1, Threads.named("dashboard-" + what));
    thread.setRemoveOnCancelPolicy(true);
    thread.setKeepAliveTime(10, TimeUnit.SECONDS);
    thread.allowCoreThreadTimeOut(true);
  }

  /** Reads with equal keys give the same. */
  synchronized CompletableFuture<T> get(Object key, Supplier<T> read) {
    if (thread.isShutdown()) {
      throw new UnavailableException("this instance is stopping", null);
    }
    reads.values().removeIf(Future::isDone);
    CompletableFuture<T> running =
        reads.computeIfAbsent(key, unused -> CompletableFuture.supplyAsync(read, thread));
    releaseIn(linger);
    return running
        .copy()
        .orTimeout(limit.plus(GRACE).toMillis(), TimeUnit.MILLISECONDS)
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(
                    failure instanceof TimeoutException
                        ? new UnavailableException(
                            "Kafka did not give the " + what + " in time", failure)
                        : failure));
  }

  @Override
  public synchronized void close() {
    if (!thread.isShutdown()) {
      releaseIn(Duration.ZERO);
      thread.shutdown();
    }
  }

  private void releaseIn(Duration delay) {
    if (releasing != null) {
      releasing.cancel(false);
    }
    releasing = thread.schedule(release, delay.toMillis(), TimeUnit.MILLISECONDS);
  }
}
