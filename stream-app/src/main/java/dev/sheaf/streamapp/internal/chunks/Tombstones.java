package dev.sheaf.streamapp.internal.chunks;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Writes tombstones from outside the topology. That is rare, so no producer is kept for it. */
final class Tombstones {
  private Tombstones() {}

  /** Returns once Kafka has them all, with the offset after the last; or 0 if there are no keys. */
  static long write(KafkaClients kafka, TopicPartition to, Collection<String> keys) {
    if (keys.isEmpty()) {
      return 0;
    }
    try (Producer<byte[], byte[]> producer = kafka.producer(kafka.connection().timeout())) {
      List<Future<RecordMetadata>> sent = new ArrayList<>();
      for (String key : keys) {
        byte[] bytes = key.getBytes(StandardCharsets.UTF_8);
        sent.add(producer.send(new ProducerRecord<>(to.topic(), to.partition(), bytes, null)));
      }
      return sent.stream().mapToLong(one -> kafka.await(one).offset() + 1).max().orElseThrow();
    } catch (KafkaException e) {
      throw kafka.explain(e);
    }
  }
}
