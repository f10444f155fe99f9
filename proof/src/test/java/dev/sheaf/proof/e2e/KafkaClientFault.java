package dev.sheaf.proof.e2e;

import dev.sheaf.client.Connection;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;

/** Throws an {@link Error} inside a worker's Kafka clients, as a missing jar would. */
public final class KafkaClientFault {
  public static final String MISSING_CLASS = "com/example/Missing";

  /** Each is on a different thread. */
  public enum Place {
    READING_MAIL,
    SENDING,
    PRODUCERS_OWN_THREAD
  }

  private final AtomicReference<Place> armed = new AtomicReference<>();

  public Connection in(Connection connection) {
    return connection.properties(
        Map.of("interceptor.classes", Interceptor.class.getName(), "test.fault", this));
  }

  public void throwOnceAt(Place place) {
    armed.set(place);
  }

  private void pass(Place place) {
    if (armed.compareAndSet(place, null)) {
      throw new NoClassDefFoundError(MISSING_CLASS);
    }
  }

  /** Kafka makes one for each client. */
  public static final class Interceptor extends PollInterceptor
      implements ProducerInterceptor<byte[], byte[]> {
    private KafkaClientFault fault;

    @Override
    public void configure(Map<String, ?> settings) {
      fault = (KafkaClientFault) settings.get("test.fault");
    }

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
      if (records.partitions().stream().anyMatch(part -> part.topic().contains(".batches."))) {
        fault.pass(Place.READING_MAIL);
      }
      return records;
    }

    @Override
    public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
      if (record.topic().endsWith(".leases")) {
        fault.pass(Place.SENDING);
      }
      return record;
    }

    @Override
    public void onAcknowledgement(RecordMetadata record, Exception failure) {
      if (failure == null && record.topic().endsWith(".leases")) {
        fault.pass(Place.PRODUCERS_OWN_THREAD);
      }
    }
  }
}
