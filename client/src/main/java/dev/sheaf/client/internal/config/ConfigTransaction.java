package dev.sheaf.client.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;

/**
 * One writer's turn at the configuration's topic. Taking a turn ends any other writer's: its
 * transaction is then whole or aborted. So a commit succeeds only if nothing was written since the
 * turn began, and a writer that died holds up no one.
 */
final class ConfigTransaction implements AutoCloseable {
  private final String topic;
  private final Producer<byte[], byte[]> producer;

  ConfigTransaction(KafkaClients kafka) {
    topic = ConfigLog.topic(kafka.topics());
    producer = kafka.transactionalProducer(topic);
  }

  /** Whether this failure means that another writer has taken a turn. */
  static boolean isOvertaken(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ProducerFencedException
          || cause instanceof InvalidProducerEpochException
          || cause instanceof InvalidTxnStateException
          || cause instanceof InvalidPidMappingException
          // By name, since kafka-clients 3.7 lacks the class.
          || cause.getClass().getSimpleName().equals("TransactionAbortableException")) {
        return true;
      }
    }
    return false;
  }

  void takeTurn() {
    // Fetched first, to keep the turn short.
    producer.partitionsFor(topic);
    producer.initTransactions();
  }

  /** Returns the offset of the last record. */
  @SuppressWarnings("FutureReturnValueIgnored") // The commit fails if a send has.
  long commit(List<ConfigChange.Difference> differences, ToLongFunction<String> births) {
    AtomicLong last = new AtomicLong();
    producer.beginTransaction();
    for (ConfigChange.Difference difference : differences) {
      JsonNode after = difference.after();
      ProducerRecord<byte[], byte[]> record =
          new ProducerRecord<>(
              topic,
              0,
              difference.key().getBytes(StandardCharsets.UTF_8),
              after == null ? null : Json.bytes(after));
      if (after != null && difference.section().equals(ConfigEntry.SOURCES)) {
        long birth = births.applyAsLong(difference.key());
        record
            .headers()
            .add(ConfigLog.BIRTH, ByteBuffer.allocate(Long.BYTES).putLong(birth).array());
      }
      producer.send(
          record,
          (written, failure) ->
              last.accumulateAndGet(failure == null ? written.offset() : 0, Math::max));
    }
    producer.commitTransaction();
    return last.get();
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
  }
}
