package dev.sheaf.streamapp.internal.http.routes;

import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.Response;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A few threads for requests that block on Kafka. They end when they are not needed. */
final class BlockingCalls implements AutoCloseable {
  /** Each holds a whole configuration. */
  private static final int AT_ONCE = 4;

  private static final int MOST_WAITING = 100;

  private final String what;
  private final ThreadPoolExecutor threads;

  BlockingCalls(String what) {
    this.what = what;
    threads =
        new ThreadPoolExecutor(
            AT_ONCE,
            AT_ONCE,
            10,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MOST_WAITING),
            Threads.named("http-" + what));
    threads.allowCoreThreadTimeOut(true);
  }

  CompletableFuture<Response> later(Supplier<Response> work) {
    try {
      return CompletableFuture.supplyAsync(work, threads);
    } catch (RejectedExecutionException e) {
      throw new HttpFailure(503, "too many requests for the " + what + " are in progress");
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
