package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Loader;
import dev.sheaf.bench.internal.rig.Pipeline;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Rig;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.bench.internal.rig.Workload;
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

  /** Does what comes before the clock starts, and returns what comes after. */
  private interface Supply {
    Runnable prepare(SheafClient client, Loader loader, int from, int to);
  }

  private Throughput() {}

  /** With {@link Input#PLAIN}, which is all that most workloads have. */
  public static <W extends Workload> void measure(
      ContenderRun run, Pipeline.Starter<? super W> contender, W workload, int size)
      throws Exception {
    measure(
        run,
        contender,
        workload,
        size,
        (client, loader, from, to) -> loader.load(from, to, workload::text)::release);
  }

  public static void measure(
      ContenderRun run,
      Pipeline.Starter<? super PushWorkload> contender,
      PushWorkload workload,
      Input input,
      int size)
      throws Exception {
    measure(
        run,
        contender,
        workload,
        size,
        (client, loader, from, to) ->
            switch (input) {
              case PLAIN -> loader.load(from, to, workload::text)::release;
              case PACKED -> loadPacked(run.rig(), loader, workload, from, to)::release;
              case LIVE -> () -> send(client, workload, from, to);
            });
  }

  private static <W extends Workload> void measure(
      ContenderRun run, Pipeline.Starter<? super W> contender, W workload, int size, Supply supply)
      throws Exception {
    int first = Math.max(100, workload.limit());
    int items = workload.evenCount(run.scaled(size));
    int end = first + items;
    KafkaClients kafka = run.rig().newNamespace();
    Tally tally = new Tally();
    try (Pipeline pipeline = contender.start(run.rig(), kafka, workload, tally);
        Loader loader = new Loader(kafka);
        SheafClient client = SheafClient.connect(kafka.connection())) {
      loader.load(0, first, workload::probe).release();
      tally.await(first);
      Runnable start = supply.prepare(client, loader, first, end);
      run.reportRate(
          items,
          () -> {
            start.run();
            tally.await(end);
            if (workload.limit() == 1) {
              pipeline.awaitAcknowledged(end);
            }
          });
    }
    // A repeat may arrive after the last item.
    tally.await(end);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The flush throws if any has failed.
  private static void send(SheafClient client, PushWorkload workload, int from, int to) {
    for (int item = from; item < to; item++) {
      client.enqueue(workload.enqueue(item));
    }
    client.flush();
  }

  /** The client has no transactions, so it writes to a spare topic and its records are copied. */
  private static Loader loadPacked(
      Rig rig, Loader loader, PushWorkload workload, int from, int to) {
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
    return loader.flush();
  }
}
