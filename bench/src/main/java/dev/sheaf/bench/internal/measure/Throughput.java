package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Loader;
import dev.sheaf.bench.internal.rig.Pipeline;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Rig;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** Items a second through a running contender, up to the last item's arrival. */
public final class Throughput {
  /** How the items get into the topic. */
  public enum Input {
    /** Before the clock starts, one enqueue a record. */
    PLAIN,
    /** Before the clock starts, in the records that the Java client makes of them. */
    PACKED,
    /** By the Java client, while the clock runs. */
    LIVE
  }

  private Throughput() {}

  public static void measure(
      ContenderRun run, Pipeline.Starter contender, PushWorkload workload, Input input, int size)
      throws Exception {
    int first = Math.max(100, workload.limit());
    int items = workload.inFullBatches(run.scaled(size));
    int end = first + items;
    KafkaClients kafka = run.rig().newNamespace();
    Tally tally = new Tally();
    try (Pipeline pipeline = contender.start(run.rig(), kafka, workload, tally);
        Loader loader = new Loader(kafka);
        SheafClient client = SheafClient.connect(kafka.connection())) {
      loader.load(0, first, workload::probe).release();
      tally.await(first);
      if (input == Input.PLAIN) {
        loader.load(first, end, workload::text);
      } else if (input == Input.PACKED) {
        loadPacked(run.rig(), loader, workload, first, end);
      }
      run.reportRate(
          items,
          () -> {
            if (input == Input.LIVE) {
              send(client, workload, first, end);
            } else {
              loader.release();
            }
            tally.await(end);
            if (!workload.folds()) {
              pipeline.awaitAcknowledged(end);
            }
          });
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The flush throws if any has failed.
  private static void send(SheafClient client, PushWorkload workload, int from, int to) {
    for (int item = from; item < to; item++) {
      client.enqueue(workload.enqueue(item));
    }
    client.flush();
  }

  /** The client has no transactions, so it writes to a spare topic and its records are copied. */
  private static void loadPacked(Rig rig, Loader loader, PushWorkload workload, int from, int to) {
    KafkaClients spare = rig.newNamespace();
    String topic = spare.topics().enqueue();
    rig.createTopic(spare, topic);
    try (SheafClient client = SheafClient.connect(spare.connection())) {
      send(client, workload, from, to);
    }
    try (KafkaConsumer<byte[], byte[]> consumer = spare.consumer(Map.of(), Map.of())) {
      consumer.assign(
          IntStream.range(0, Rig.PARTITIONS)
              .mapToObj(partition -> new TopicPartition(topic, partition))
              .toList());
      long records =
          consumer.endOffsets(consumer.assignment()).values().stream()
              .mapToLong(Long::longValue)
              .sum();
      AtomicLong copied = new AtomicLong();
      Waiting.forCount(
          "records copied",
          records,
          Duration.ZERO,
          () -> {
            ConsumerRecords<byte[], byte[]> polled = consumer.poll(Duration.ofMillis(100));
            polled.forEach(record -> loader.add(record.partition(), record.value()));
            return copied.addAndGet(polled.count());
          });
    }
    loader.flush();
  }
}
