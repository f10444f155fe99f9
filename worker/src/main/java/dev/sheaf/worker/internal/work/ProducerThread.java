package dev.sheaf.worker.internal.work;

import dev.sheaf.client.SheafException;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;

/**
 * Watches the thread on which a Kafka producer does its I/O. An {@link Error} ends that thread, and
 * the producer then goes on accepting records that it neither sends nor fails. Kafka offers no hook
 * for this, so the thread is found by its name.
 */
final class ProducerThread {
  private ProducerThread() {}

  /** Makes a producer. {@code died} is told if its thread ends by throwing. */
  static Producer<byte[], byte[]> watch(
      Supplier<Producer<byte[], byte[]>> create, Consumer<SheafException> died) {
    // Users may give one client.id to many producers, whose threads then share a name.
    Set<Thread> before = Thread.getAllStackTraces().keySet();
    Producer<byte[], byte[]> producer = create.get();
    List<String> names =
        producer.metrics().keySet().stream()
            .map(metric -> metric.tags().get("client-id"))
            .distinct()
            .map(id -> KafkaProducer.NETWORK_THREAD_PREFIX + " | " + id)
            .toList();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (names.contains(thread.getName()) && !before.contains(thread)) {
        thread.setUncaughtExceptionHandler((unused, thrown) -> died.accept(Crash.of(thrown)));
      }
    }
    return producer;
  }
}
