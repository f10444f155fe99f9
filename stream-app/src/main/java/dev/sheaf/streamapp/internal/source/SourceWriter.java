package dev.sheaf.streamapp.internal.source;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.engine.internal.stage.Origins;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Writes a source's batches, each in one transaction with its offsets. Kafka refuses those offsets
 * from a member that has lost its partitions, so no record is taken twice. The producer exists only
 * while there is something to write.
 */
final class SourceWriter implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(SourceWriter.class);
  private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** A transaction that a crash leaves open holds up its enqueue partitions until it times out. */
  private static final Map<String, Object> DEFAULTS = Map.of("transaction.timeout.ms", 10_000);

  private final KafkaClients kafka;
  private final String source;
  private final int shards;

  /** The same for all of a source's producers on one instance, since Kafka keeps each for days. */
  private final String transactionalId;

  private @Nullable Producer<byte[], byte[]> producer;
  private int partitions;
  private long usedAt;

  SourceWriter(SourceContext context, String source) {
    this.source = source;
    kafka = context.kafka();
    shards = context.intake().shards();
    transactionalId = kafka.topics().sourceGroup(source) + "." + context.instance();
  }

  /** After a failure it is unknown whether the batch counts; the group's offsets will tell. */
  List<SourcePace.Written> write(
      SourceBatch batch,
      Map<TopicPartition, OffsetAndMetadata> offsets,
      ConsumerGroupMetadata member) {
    Producer<byte[], byte[]> open = producer();
    List<Future<RecordMetadata>> enqueues = new ArrayList<>();
    open.beginTransaction();
    try {
      for (SourceBatch.Packed packed : batch.packed()) {
        enqueues.add(open.send(record(packed)));
      }
      batch.rejections().forEach(rejection -> sendRejection(open, rejection));
      open.sendOffsetsToTransaction(offsets, member);
      open.commitTransaction();
    } catch (RuntimeException e) {
      abort(open);
      throw e;
    }
    usedAt = System.nanoTime();
    return enqueues.stream()
        .map(kafka::await)
        .map(
            stored ->
                new SourcePace.Written(
                    stored.partition(), stored.offset(), stored.serializedValueSize()))
        .toList();
  }

  void closeIfIdle() {
    if (System.nanoTime() - usedAt > IDLE_NANOS) {
      close();
    }
  }

  @Override
  public void close() {
    if (producer != null) {
      producer.close(Duration.ZERO);
      producer = null;
    }
  }

  /** A partition of the source always goes through the same router, which keeps its order. */
  private ProducerRecord<byte[], byte[]> record(SourceBatch.Packed packed) {
    int partition =
        Math.floorMod((long) source.hashCode() + packed.origins().partition(), partitions);
    ProducerRecord<byte[], byte[]> record =
        new ProducerRecord<>(kafka.topics().enqueue(), partition, null, packed.value());
    record.headers().add(Origins.HEADER, packed.origins().toHeader());
    return record;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if a send has.
  private void sendRejection(Producer<byte[], byte[]> open, byte[] rejection) {
    open.send(new ProducerRecord<>(kafka.topics().rejected(), rejection));
  }

  private Producer<byte[], byte[]> producer() {
    if (producer == null) {
      producer = kafka.transactionalProducer(transactionalId, DEFAULTS);
      // Partitions beyond the shards' number may come later, and would move a source's to another.
      partitions = Math.min(shards, producer.partitionsFor(kafka.topics().enqueue()).size());
      producer.initTransactions();
    }
    return producer;
  }

  private static void abort(Producer<byte[], byte[]> open) {
    try {
      open.abortTransaction();
    } catch (KafkaException | IllegalStateException e) {
      LOG.debug("Left a transaction to time out", e);
    }
  }
}
