package dev.sheaf.proof.e2e;

import dev.sheaf.protocol.internal.wire.JobFilter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Enqueue records as a plain producer writes them. */
final class Records {
  private Records() {}

  static String job(String queue, Object payload) {
    return "{\"type\":\"t\",\"queue\":\"%s\",\"payload\":%s}".formatted(queue, payload);
  }

  /** A contribution to the one list batch of its queue. */
  static String items(String queue, int limit, Object list) {
    return "{\"type\":\"t\",\"queue\":\"%s\",\"payload\":%s,\"batch\":{\"limit\":%d}}"
        .formatted(queue, list, limit);
  }

  static String array(int count, IntFunction<String> element) {
    return IntStream.range(0, count).mapToObj(element).collect(Collectors.joining(",", "[", "]"));
  }

  static ProducerRecord<byte[], byte[]> enqueue(Sheaf sheaf, int partition, String text) {
    return new ProducerRecord<>(
        sheaf.topics().enqueue(), partition, null, text.getBytes(StandardCharsets.UTF_8));
  }

  static Producer<byte[], byte[]> producer(Sheaf sheaf, Map<String, Object> settings) {
    return new KafkaProducer<>(
        sheaf.kafka().config(Map.of(), settings),
        new ByteArraySerializer(),
        new ByteArraySerializer());
  }

  static JobFilter inQueue(String queue) {
    return new JobFilter(null, Set.of(queue), null, null);
  }
}
