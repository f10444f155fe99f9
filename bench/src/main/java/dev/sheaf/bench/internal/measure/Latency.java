package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.baseline.StreamsBaseline;
import dev.sheaf.bench.internal.report.Samples;
import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.Pipeline;
import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Milliseconds from a send to its arrival, at 20 sends a second. */
public final class Latency {
  private static final long GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
  private static final int WARM_UP = 20;
  private static final int SAMPLES = 400;
  private static final PushWorkload WORKLOAD = PushWorkload.single("push");

  private Latency() {}

  @SuppressWarnings("FutureReturnValueIgnored") // A failed send shows as a missing item.
  public static void hop(ContenderRun run) throws Exception {
    KafkaClients kafka = run.rig().newNamespace();
    Tally tally = new Tally(WARM_UP + run.scaled(SAMPLES));
    Pipeline hop = StreamsBaseline.hop(run.rig(), kafka, WORKLOAD, tally);
    try (hop;
        Producer<byte[], byte[]> producer = kafka.producer(Duration.ofSeconds(30))) {
      run.profiled(
          () ->
              run.report(
                  sample(
                          run,
                          tally,
                          item ->
                              producer.send(
                                  new ProducerRecord<>(
                                      kafka.topics().enqueue(), 0, null, WORKLOAD.text(item))))
                      .median()));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing the client throws if any has failed.
  public static void sheaf(ContenderRun run) throws Exception {
    KafkaClients kafka = run.rig().newNamespace();
    Tally tally = new Tally(WARM_UP + run.scaled(SAMPLES));
    Pipeline sheaf = LocalSheaf.start(run.rig(), kafka, WORKLOAD, tally);
    try (sheaf;
        SheafClient client = SheafClient.connect(kafka.connection())) {
      run.profiled(
          () -> {
            Samples millis = sample(run, tally, item -> client.enqueue(WORKLOAD.enqueue(item)));
            run.report(millis.median());
            run.figures().add("idle_p99_ms", millis.percentile(99));
          });
    }
  }

  private static Samples sample(
      ContenderRun run, Tally tally, java.util.function.IntConsumer send) {
    long[] sentAt = new long[WARM_UP + run.scaled(SAMPLES)];
    long start = System.nanoTime();
    for (int item = 0; item < sentAt.length; item++) {
      if (item == WARM_UP / 2) {
        tally.await(item);
        start = System.nanoTime() - item * GAP_NANOS;
      }
      Waiting.untilNanoTime(start + item * GAP_NANOS);
      sentAt[item] = System.nanoTime();
      send.accept(item);
    }
    tally.await(sentAt.length);
    return new Samples(
        IntStream.range(WARM_UP, sentAt.length)
            .mapToObj(item -> (tally.seenAt(item) - sentAt[item]) / 1e6)
            .toList());
  }
}
