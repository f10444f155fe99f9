package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.bench.internal.rig.Workload;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * The bytes that Kafka writes, in all topics, for each byte that a plain producer enqueues. The
 * load is steady and light, so the service commits often, which is what costs most.
 */
public final class DiskGrowth {
  private static final int BYTES_A_SECOND = 1_400_000;

  /** Less than the minute after which the service starts to delete what it has read. */
  private static final int SECONDS = 20;

  private DiskGrowth() {}

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send shows as a missing item.
  public static void measure(ContenderRun run, Workload workload) throws IOException {
    KafkaClients kafka = run.rig().newNamespace();
    Tally tally = new Tally();
    long goal = Math.min(SECONDS * BYTES_A_SECOND, run.scaled(SECONDS * BYTES_A_SECOND));
    LocalSheaf sheaf = LocalSheaf.start(run.rig(), kafka, workload, tally);
    try (sheaf;
        Producer<byte[], byte[]> producer =
            new KafkaProducer<>(
                kafka.config(Map.of(), Map.of()),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
      long start = System.nanoTime();
      long sent = 0;
      int items = 0;
      while (sent < goal) {
        byte[] text = workload.text(items++);
        producer.send(new ProducerRecord<>(kafka.topics().enqueue(), text));
        sent += text.length;
        Waiting.untilNanoTime(start + sent * 1_000 / BYTES_A_SECOND * 1_000_000);
      }
      tally.await(items);
      Waiting.pause(Duration.ofSeconds(1));
      double all = 0;
      for (Map.Entry<String, Long> topic : run.rig().bytesByTopic(kafka).entrySet()) {
        double share = (double) topic.getValue() / sent;
        all += share;
        if (share >= 0.05) {
          run.figures().add(run.key() + "_" + topic.getKey(), share);
        }
      }
      run.report(all);
    }
  }
}
