package dev.sheaf.bench.internal.baseline;

import dev.sheaf.bench.internal.rig.Pipeline;
import dev.sheaf.bench.internal.rig.Rig;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Workload;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.protocol.internal.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/**
 * One consumer that parses each enqueue and commits its offsets. It is at least once, and has no
 * folds, deadlines or retries: the least work that a task library on Kafka can do.
 */
public final class PlainConsumer implements Pipeline {
  private final Thread reader;
  private volatile boolean closed;

  public PlainConsumer(Rig rig, KafkaClients kafka, Workload.Listed workload, Tally tally) {
    rig.createTopic(kafka, kafka.topics().enqueue());
    reader = Threads.start("reader", () -> read(kafka, workload, tally));
  }

  @Override
  public void close() {
    closed = true;
    Threads.join(reader, Duration.ofSeconds(5));
  }

  private void read(KafkaClients kafka, Workload.Listed workload, Tally tally) {
    try (KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(
            Map.of("max.poll.records", 5_000),
            Map.of("group.id", kafka.topics().service(), "enable.auto.commit", true))) {
      consumer.subscribe(List.of(kafka.topics().enqueue()));
      while (!closed) {
        for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
          if (Json.read(record.value()).has("payload")) {
            tally.see(workload.itemIn(record.value()));
          }
        }
      }
    }
  }
}
