package dev.sheaf.client.internal.send;

import dev.sheaf.client.internal.kafka.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/**
 * Completes futures on threads that are not Kafka's, since completing one runs the user's
 * callbacks. Futures that are due together share a thread, because a thread switch for each would
 * be costly. If a callback blocks that thread, another one takes over the rest.
 */
final class Completions {
  private static final long BLOCKED_MS = 20;

  private final Executor threads = Executors.newCachedThreadPool(Threads.named("client"));
  private final Executor later =
      CompletableFuture.delayedExecutor(BLOCKED_MS, TimeUnit.MILLISECONDS, threads);
  private final ThreadLocal<Boolean> inAction = ThreadLocal.withInitial(() -> false);

  /** Guarded by this. */
  private int running;

  void run(List<? extends Runnable> actions) {
    if (actions.isEmpty()) {
      return;
    }
    Queue<Runnable> left = new ConcurrentLinkedQueue<>(actions);
    start(left);
    if (actions.size() > 1) {
      watch(left, actions.size());
    }
  }

  /** Waits for the actions so far, unless one of them is the caller: it would wait for itself. */
  synchronized void await(Duration limit) {
    long deadline = System.nanoTime() + limit.toNanos();
    try {
      while (running > 0 && !inAction.get() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void start(Queue<Runnable> left) {
    count(1);
    threads.execute(
        () -> {
          inAction.set(true);
          try {
            for (Runnable action = left.poll(); action != null; action = left.poll()) {
              action.run();
            }
          } finally {
            count(-1);
          }
        });
  }

  /** Starts one more thread whenever no action has been taken from the queue for a while. */
  private void watch(Queue<Runnable> left, int before) {
    later.execute(
        () -> {
          int now = left.size();
          if (now > 0) {
            if (now == before) {
              start(left);
            }
            watch(left, now);
          }
        });
  }

  private synchronized void count(int change) {
    running += change;
    notifyAll();
  }
}
