package dev.sheaf.worker.internal.work;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Sends work requests to the dispatcher and results to the shards. A send may block. */
public final class Uplink implements AutoCloseable {
  private static final Duration SEND_TIMEOUT = Duration.ofSeconds(10);

  private final KafkaClients kafka;
  private final int shards;
  private final Producer<byte[], byte[]> producer;
  private final AtomicReference<@Nullable SheafException> crash = new AtomicReference<>();

  /** Fails within seconds if Kafka is unreachable or has never seen the service. */
  public Uplink(KafkaClients kafka) {
    this.kafka = kafka;
    shards = kafka.partitions(kafka.topics().results());
    producer = ProducerThread.watch(() -> kafka.producer(SEND_TIMEOUT), this::crashed);
  }

  /**
   * Set for good once a send, a callback or the producer's own thread has thrown. Sends may never
   * be answered after that, so the owner must look here regularly.
   */
  public @Nullable SheafException crash() {
    return crash.get();
  }

  /** {@code then} gets null once the broker has the request, or else the failure. */
  void send(WorkRequest request, Consumer<@Nullable SheafException> then) {
    send(new ProducerRecord<>(kafka.topics().leases(), 0, null, request.encode()), then);
  }

  /** {@code then} is called once for each group of the results, with null or the failure. */
  void send(List<Result> results, BiConsumer<List<Result>, @Nullable SheafException> then) {
    Map<Integer, List<Result>> byShard =
        results.stream().collect(Collectors.groupingBy(result -> result.job().shard()));
    byShard.forEach(
        (shard, group) -> {
          if (shard >= shards) {
            then.accept(group, null); // There is no such shard, so none waits for the answer.
            return;
          }
          Result.encode(
              group,
              (part, record) ->
                  send(
                      new ProducerRecord<>(kafka.topics().results(), shard, null, record),
                      failure -> then.accept(part, failure)));
        });
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(2));
  }

  private void send(
      ProducerRecord<byte[], byte[]> record, Consumer<@Nullable SheafException> then) {
    // The producer would only log an exception from a callback.
    Consumer<@Nullable SheafException> guarded =
        failure -> {
          try {
            then.accept(failure);
          } catch (Throwable thrown) {
            crashed(Crash.of(thrown));
          }
        };
    try {
      kafka.send(producer, record, guarded);
    } catch (Throwable thrown) {
      SheafException cause = Crash.of(thrown);
      crashed(cause);
      guarded.accept(cause);
    }
  }

  private void crashed(SheafException cause) {
    crash.compareAndSet(null, cause);
  }
}
