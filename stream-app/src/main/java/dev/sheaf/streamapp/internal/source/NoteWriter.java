package dev.sheaf.streamapp.internal.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.Tagged;
import java.time.Duration;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/** Writes {@link SourceNotes}, through a producer that it makes for the first. Thread-safe. */
final class NoteWriter implements AutoCloseable {
  private final KafkaClients kafka;
  private @Nullable Producer<byte[], byte[]> producer;
  private boolean closed;

  NoteWriter(KafkaClients kafka) {
    this.kafka = kafka;
  }

  /** Returns once Kafka has it. Null removes the note. */
  void put(String key, @Nullable Record note) {
    byte[] value = note == null ? null : Tagged.write(note);
    try {
      kafka.await(
          producer()
              .send(new ProducerRecord<>(kafka.topics().sources(), 0, key.getBytes(UTF_8), value)));
    } catch (KafkaException e) {
      throw kafka.explain(e);
    }
  }

  /** Takes a note back, if Kafka is there to hear it before {@link #close} gives up. */
  void removeSoon(String key) {
    kafka.send(
        producer(),
        new ProducerRecord<>(kafka.topics().sources(), 0, key.getBytes(UTF_8), null),
        failure -> {});
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (producer != null) {
      producer.close(Duration.ofSeconds(1));
    }
  }

  private synchronized Producer<byte[], byte[]> producer() {
    if (closed) {
      throw new SheafException("this instance is stopping");
    }
    if (producer == null) {
      producer = kafka.producer(Duration.ofSeconds(8));
    }
    return producer;
  }
}
