package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Fills a running contender's input topic inside one transaction. The contender sees nothing until
 * {@link #release}, so the clock can start with the input in place and all start-up over.
 */
public final class Loader implements AutoCloseable {
  private final Producer<byte[], byte[]> producer;
  private final String topic;
  private boolean open;

  public Loader(KafkaClients kafka) {
    this(kafka, kafka.topics().enqueue());
  }

  public Loader(KafkaClients kafka, String topic) {
    this.topic = topic;
    producer =
        new KafkaProducer<>(
            kafka.config(
                Map.of("batch.size", 65_536, "linger.ms", 20, "retry.backoff.ms", 2),
                Map.of(
                    "transactional.id",
                    topic + UUID.randomUUID(),
                    "transaction.timeout.ms",
                    600_000)),
            new ByteArraySerializer(),
            new ByteArraySerializer());
    producer.initTransactions();
  }

  /** One enqueue a record, spread over the partitions. */
  public Loader load(int from, int to, IntFunction<byte[]> text) {
    for (int item = from; item < to; item++) {
      add(item / 7 % Rig.PARTITIONS, text.apply(item));
    }
    return flush();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send fails the commit.
  public void add(int partition, byte[] record) {
    if (!open) {
      producer.beginTransaction();
      open = true;
    }
    producer.send(new ProducerRecord<>(topic, partition, null, record));
  }

  public Loader flush() {
    producer.flush();
    return this;
  }

  public void release() {
    producer.commitTransaction();
    open = false;
  }

  @Override
  public void close() {
    producer.close(Duration.ofSeconds(5));
  }
}
