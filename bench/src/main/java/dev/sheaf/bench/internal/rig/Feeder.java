package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;

/** Keeps the input a fixed number of items ahead of their consumer, until it is stopped. */
public final class Feeder implements AutoCloseable {
  private static final int LEAST_STEP = 5_000;

  private final CompletableFuture<Void> done;
  private volatile int sent;
  private volatile boolean stopped;

  /** Its first item is number {@code from}. */
  public Feeder(
      KafkaClients kafka, PushWorkload workload, int from, int lead, LongSupplier consumed) {
    sent = from;
    done =
        CompletableFuture.runAsync(
            () -> feed(kafka, workload, lead, consumed), task -> Threads.start("feeder", task));
  }

  /** The number of the next item. */
  public int sent() {
    return sent;
  }

  @Override
  public void close() {
    stopped = true;
    done.join();
  }

  private void feed(KafkaClients kafka, PushWorkload workload, int lead, LongSupplier consumed) {
    try (Loader loader = new Loader(kafka)) {
      while (!stopped) {
        int from = sent;
        int to = (int) Math.min(consumed.getAsLong() + lead, from + 10L * LEAST_STEP);
        if (to - from < Math.min(LEAST_STEP, lead / 2)) {
          Waiting.pause(Duration.ofMillis(10));
        } else {
          loader.load(from, to, workload::text).release();
          sent = to;
        }
      }
    }
  }
}
