package dev.sheaf.cli.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.input.EnqueueReader;
import dev.sheaf.cli.internal.input.Entry;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads the inputs and sends their enqueues on a thread of its own, so that answers are reported
 * even while an input is slow. It pauses when too many answers have not been taken yet, which
 * bounds its memory.
 */
final class Window<T> {
  static final int MAX_BYTES = 16 << 20;
  static final int MAX_ENQUEUES = 8_192;

  /** An entry of the input, and what will become of it. */
  record Sent<T>(String input, long line, int cost, CompletableFuture<T> answer) {
    String place() {
      return input + ":" + line;
    }
  }

  private final Function<JsonNode, CompletableFuture<T>> send;
  private final Semaphore room = new Semaphore(MAX_BYTES);

  /** An empty element ends it. */
  private final BlockingQueue<Optional<Sent<T>>> sent = new LinkedBlockingQueue<>();

  /** Held while sending, so that nothing is sent behind the end of {@link #sent}. */
  private final Object gate = new Object();

  private volatile boolean stopped;
  private volatile boolean readToEnd;

  Window(Function<JsonNode, CompletableFuture<T>> send) {
    this.send = send;
  }

  void start(List<EnqueueSource> inputs) {
    Threads.start(
        "input",
        () -> {
          try {
            for (EnqueueSource input : inputs) {
              read(input);
            }
            readToEnd = !stopped;
          } finally {
            stop();
          }
        });
  }

  /** Sends no more. What has been sent can still be taken. */
  void stop() {
    stopped = true;
    synchronized (gate) {
      sent.add(Optional.empty());
    }
  }

  boolean wasReadToEnd() {
    return readToEnd;
  }

  /** Whether the next answer can be had without waiting. */
  boolean hasAnswer() {
    Optional<Sent<T>> next = sent.peek();
    return next != null && next.isPresent() && next.get().answer().isDone();
  }

  /** Waits for the next entry, in the input's order; null after the last. */
  @Nullable Sent<T> take() throws InterruptedException {
    Sent<T> next = sent.take().orElse(null);
    if (next != null) {
      room.release(next.cost());
    }
    return next;
  }

  private void read(EnqueueSource input) {
    long line = 1;
    try (InputStream bytes = input.opener().call()) {
      EnqueueReader reader = new EnqueueReader(bytes);
      for (Entry entry; !stopped && (entry = reader.next()) != null; ) {
        line = entry.line();
        add(input, entry);
      }
    } catch (Exception e) {
      String cause = e instanceof IOException io ? Words.cause(io) : e.toString();
      add(input, new Entry.Refusal(line, "nothing after this could be read: " + cause));
    }
  }

  private void add(EnqueueSource input, Entry entry) {
    int bytes = entry instanceof Entry.Value value ? value.json().length : 0;
    int cost = Math.min(MAX_BYTES, Math.max(MAX_BYTES / MAX_ENQUEUES, bytes));
    room.acquireUninterruptibly(cost);
    synchronized (gate) {
      if (!stopped) {
        sent.add(Optional.of(new Sent<>(input.name(), entry.line(), cost, answerTo(entry))));
      }
    }
  }

  private CompletableFuture<T> answerTo(Entry entry) {
    try {
      if (entry instanceof Entry.Value value) {
        return send.apply(EnqueueText.tree(value.json()));
      }
      throw new Refusal(Refusal.Kind.INVALID, "", ((Entry.Refusal) entry).cause());
    } catch (RuntimeException e) {
      return CompletableFuture.failedFuture(e);
    }
  }
}
