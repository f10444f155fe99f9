package dev.sheaf.bench.internal.baseline;

import dev.sheaf.bench.internal.measure.LargeTransfer;
import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Export;
import dev.sheaf.bench.internal.rig.Rig;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.client.internal.bind.Binding;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.enqueue.Limits;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** A plain producer and consumer that move large payloads in records of a chunk's size. */
public final class PlainTransfer {
  /** How much is done besides moving the bytes. */
  public enum Work {
    /** The JSON is written beforehand, and the consumer only counts it. */
    BYTES,
    /** Jackson writes each payload from its objects, and reads it back into objects. */
    OBJECTS
  }

  private final Work work;
  private final Export export;
  private final byte[] json;
  private final String topic;
  private final Tally tally = new Tally();
  private volatile boolean over;

  private PlainTransfer(Work work, Export export, String topic) throws IOException {
    this.work = work;
    this.export = export;
    this.json = export.json();
    this.topic = topic;
  }

  public static void measure(ContenderRun run, Export.Shape shape, Work work) throws Exception {
    KafkaClients kafka = run.rig().newNamespace();
    PlainTransfer plain =
        new PlainTransfer(work, Export.of(shape, LargeTransfer.BYTES), kafka.topics().chunks());
    run.rig().createTopic(kafka, plain.topic);
    CompletableFuture<Void> reading =
        CompletableFuture.runAsync(() -> plain.read(kafka), task -> Threads.start("plain", task));
    try (Producer<byte[], byte[]> producer = kafka.producer(Duration.ofSeconds(30))) {
      LargeTransfer.reportRate(run, plain.tally, number -> plain.write(producer, number));
    } finally {
      plain.over = true;
      reading.join();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send shows as a missing payload.
  private void write(Producer<byte[], byte[]> producer, int number) {
    byte[] bytes;
    try {
      bytes = work == Work.BYTES ? json : export.json();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    byte[] key = ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    for (int at = 0; at < bytes.length; at += Limits.CHUNK_BYTES) {
      byte[] chunk = Arrays.copyOfRange(bytes, at, Math.min(bytes.length, at + Limits.CHUNK_BYTES));
      producer.send(new ProducerRecord<>(topic, number % Rig.PARTITIONS, key, chunk));
    }
  }

  private void read(KafkaClients kafka) {
    Map<Integer, ByteBuffer> partial = new HashMap<>();
    Map<Integer, Integer> counted = new HashMap<>();
    try (Consumer<byte[], byte[]> consumer =
        kafka.consumer(Map.of("receive.buffer.bytes", -1, "fetch.max.wait.ms", 5), Map.of())) {
      consumer.assign(
          IntStream.range(0, Rig.PARTITIONS).mapToObj(n -> new TopicPartition(topic, n)).toList());
      while (!over) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
          int number = ByteBuffer.wrap(record.key()).getInt();
          if (work == Work.OBJECTS) {
            partial
                .computeIfAbsent(number, n -> ByteBuffer.allocate(json.length))
                .put(record.value());
          }
          if (counted.merge(number, record.value().length, Integer::sum) == json.length) {
            ByteBuffer whole = partial.remove(number);
            if (whole != null) {
              LargeTransfer.check(
                  Binding.DEFAULT_MAPPER.readValue(
                      whole.array(), whole.arrayOffset(), json.length, Export.class),
                  export);
            }
            tally.see(number);
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
