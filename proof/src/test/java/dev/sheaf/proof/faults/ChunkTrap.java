package dev.sheaf.proof.faults;

import dev.sheaf.client.internal.chunk.ChunkReader;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;

/**
 * Holds for ever the thread that writes or reads a payload's chunk 12, and says so. The process can
 * then be killed when it is certain to be partway through.
 */
public final class ChunkTrap
    implements ProducerInterceptor<byte[], byte[]>, ConsumerInterceptor<byte[], byte[]> {
  static final Map<String, String> SET = Map.of("interceptor.classes", ChunkTrap.class.getName());
  static final String WRITING = "Trapped while writing";
  static final String READING = "Trapped while reading";

  /** Also how many chunks come before it. */
  static final int CHUNK = 12;

  @Override
  public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
    trap(record.topic(), record.key(), record.value(), WRITING);
    return record;
  }

  @Override
  public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
    records.forEach(record -> trap(record.topic(), record.key(), record.value(), READING));
    return records;
  }

  @Override
  public void onAcknowledgement(RecordMetadata metadata, Exception exception) {}

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void close() {}

  /** The sweeper reads chunks too, and is let through. */
  private static void trap(String topic, byte[] key, byte[] value, String message) {
    if (topic.endsWith(".chunks")
        && value != null
        && new String(key, StandardCharsets.UTF_8).endsWith("/" + CHUNK)
        && (message.equals(WRITING) || isFetching())) {
      System.out.println(message);
      new CompletableFuture<Void>().join();
    }
  }

  private static boolean isFetching() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(frame -> frame.getClassName().equals(ChunkReader.class.getName())));
  }
}
