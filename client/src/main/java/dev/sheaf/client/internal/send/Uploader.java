package dev.sheaf.client.internal.send;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.enqueue.Limits;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * Writes large payloads to the chunk topic, one after another. It has a thread and a producer of
 * its own, so that no enqueue queues behind a chunk, and starts them at the first payload.
 */
final class Uploader implements ChunkStore, AutoCloseable {
  /** Enough chunks under way to keep a connection busy. */
  private static final long BUFFER_BYTES = 8 << 20;

  private final KafkaClients kafka;
  private final ExecutorService thread = Executors.newSingleThreadExecutor(Threads.named("upload"));
  private volatile @Nullable Producer<byte[], byte[]> producer;

  /** 0 until the topic has been seen, and again after a failure, which may be that it has gone. */
  private volatile int partitions;

  /** Null once a chunk has been stored since. */
  private volatile @Nullable UnavailableException outage;

  private int turn = ThreadLocalRandom.current().nextInt();

  Uploader(KafkaClients kafka) {
    this.kafka = kafka;
  }

  /** Never blocks. Completes as {@link Outgoing#upload} does, perhaps on one of Kafka's threads. */
  CompletableFuture<List<byte[]>> upload(Outgoing enqueue) {
    long late = System.nanoTime() + kafka.connection().timeout().toNanos();
    return CompletableFuture.completedFuture(enqueue)
        .thenComposeAsync(
            next -> {
              // Otherwise each of a long queue would wait out a timeout of its own.
              UnavailableException lasting = outage;
              if (lasting != null && System.nanoTime() - late > 0) {
                throw lasting;
              }
              return next.upload(this);
            },
            thread);
  }

  @Override
  public int nextPartition() {
    int count = partitions;
    if (count == 0) {
      count = lookUp();
      partitions = count;
    }
    return Math.floorMod(turn++, count);
  }

  @Override
  @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
  public CompletableFuture<Place> put(int partition, byte[] key, byte[] chunk) {
    CompletableFuture<Place> place = new CompletableFuture<>();
    producer()
        .send(
            new ProducerRecord<>(kafka.topics().chunks(), partition, key, chunk),
            (stored, error) -> {
              if (error == null) {
                outage = null;
                place.complete(new Place(stored.offset(), stored.timestamp()));
              } else {
                place.completeExceptionally(noted(kafka.explain(error)));
              }
            });
    return place;
  }

  /** The uploads must have ended. */
  @Override
  public void close() {
    thread.shutdown();
    Producer<byte[], byte[]> used = producer;
    if (used != null) {
      used.close();
    }
  }

  private int lookUp() {
    String topic = kafka.topics().chunks();
    try {
      return kafka.partitions(topic);
    } catch (SheafException e) {
      for (Throwable cause = e; cause != null; cause = cause.getCause()) {
        if (cause instanceof UnknownTopicOrPartitionException) {
          throw new SheafException(
              ("an enqueue above %d bytes needs the topic %s, which does not exist;"
                      + " sheaf topics plan lists the topics and rights to add")
                  .formatted(Limits.ENQUEUE_BYTES, topic),
              e);
        }
      }
      throw noted(e);
    }
  }

  private SheafException noted(SheafException failure) {
    partitions = 0;
    if (failure instanceof UnavailableException unavailable) {
      outage = unavailable;
    }
    return failure;
  }

  private Producer<byte[], byte[]> producer() {
    Producer<byte[], byte[]> made = producer;
    if (made == null) {
      made =
          kafka.producer(
              kafka.connection().timeout(),
              Map.of("buffer.memory", BUFFER_BYTES, "send.buffer.bytes", -1));
      producer = made;
    }
    return made;
  }
}
