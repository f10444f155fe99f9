package dev.sheaf.client.internal.send;

import dev.sheaf.client.internal.kafka.Threads;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Holds an enqueue back until its chunks are stored, and with it the later enqueues that must not
 * pass it: those of its order key, or else of its batch key or unique key. No other enqueue waits.
 */
final class UploadLines implements AutoCloseable {
  /** About what a held enqueue takes beside its text. */
  private static final int OVERHEAD_BYTES = 1_000;

  private record Line(boolean ordered, String key) {}

  private final Function<Outgoing, CompletableFuture<List<byte[]>>> upload;
  private final long budgetBytes;

  /** Passing an enqueue on may block, which Kafka's threads and the uploader's must not. */
  private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("lines"));

  /** Completes when the last enqueue of each line has been passed on. */
  private final Map<Object, CompletableFuture<?>> lastInLine = new ConcurrentHashMap<>();

  /** Guarded by this, as is the next. */
  private long heldBytes;

  private boolean closed;

  /** A caller whose enqueue is held blocks while all that are held take more than the budget. */
  UploadLines(Function<Outgoing, CompletableFuture<List<byte[]>>> upload, long budgetBytes) {
    this.upload = upload;
    this.budgetBytes = budgetBytes;
  }

  /** Whether the enqueue can be sent at once, with no need to {@link #hold} it. */
  boolean isFree(Outgoing enqueue) {
    return !enqueue.hasChunks() && (lastInLine.isEmpty() || !lastInLine.containsKey(line(enqueue)));
  }

  /** In its turn, {@code send} gets the text of each part, or else {@code fail} gets the cause. */
  @SuppressWarnings("FutureReturnValueIgnored") // Its last stage deals with any failure.
  void hold(Outgoing enqueue, Consumer<List<byte[]>> send, Consumer<Throwable> fail) {
    Object line = line(enqueue);
    long bytes = enqueue.size() + OVERHEAD_BYTES;
    CompletableFuture<Void> passed = new CompletableFuture<>();
    synchronized (this) {
      if (closed) {
        throw new IllegalStateException("the client is closed");
      }
      CompletableFuture<List<byte[]>> texts =
          enqueue.hasChunks()
              ? upload.apply(enqueue)
              : CompletableFuture.completedFuture(enqueue.inlineTexts());
      heldBytes += bytes;
      CompletableFuture<?> before = lastInLine.put(line, passed);
      (before == null ? texts : before.thenCompose(done -> texts))
          .thenAcceptAsync(send, thread)
          .whenCompleteAsync(
              (done, failure) -> {
                try {
                  if (failure != null) {
                    fail.accept(failure);
                  }
                } finally {
                  release(line, passed, bytes);
                }
              },
              thread);
      awaitRoom(passed);
    }
  }

  /** Waits until each enqueue that is held now has been passed on, or has failed. */
  void flush() {
    Channel.await(all());
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    all().join();
    thread.shutdown();
  }

  private CompletableFuture<Void> all() {
    return CompletableFuture.allOf(lastInLine.values().toArray(CompletableFuture<?>[]::new));
  }

  private synchronized void release(Object line, CompletableFuture<Void> passed, long bytes) {
    lastInLine.remove(line, passed);
    heldBytes -= bytes;
    passed.complete(null);
    notifyAll();
  }

  private synchronized void awaitRoom(CompletableFuture<Void> passed) {
    try {
      while (heldBytes > budgetBytes && !passed.isDone()) {
        wait();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt(); // The enqueue is on its way all the same.
    }
  }

  /** An enqueue with no key has a line to itself. */
  private static Object line(Outgoing enqueue) {
    if (enqueue.orderKey() != null) {
      return new Line(true, enqueue.orderKey());
    }
    String key = enqueue.key().get();
    return key == null ? new Object() : new Line(false, key);
  }
}
