package dev.sheaf.proof.e2e;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** An interceptor that acts only on what a consumer's polls return. */
abstract class PollInterceptor implements ConsumerInterceptor<byte[], byte[]> {
  @Override
  public void configure(Map<String, ?> settings) {}

  @Override
  public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

  @Override
  public void close() {}
}
