package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Connection;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Valid input that asks for more heap or more time than an instance has. */
class OverloadIT {
  private static final int IDS = 50_000;

  /** {@code -Dsheaf.shards=8 -Dsheaf.batches=1000} is the full size. */
  private static final int SHARDS = Integer.getInteger("sheaf.shards", 1);

  private static final int BATCHES = Integer.getInteger("sheaf.batches", 120);

  @TempDir Path folder;

  /**
   * Runs the stream thread in bursts, as a starved machine would, and hands it records only after a
   * stall, so that all of them are late. To stall every poll would not do: the thread polls again
   * after a few milliseconds of work, and on a busy machine would then read ever later.
   */
  public static final class Late extends PollInterceptor {
    private static final long BURST_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> held = new HashMap<>();
    private final Map<TopicPartition, OffsetAndMetadata> nextOffsets = new HashMap<>();
    private long burstBegan = System.nanoTime();

    @Override
    public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
      for (TopicPartition partition : records.partitions()) {
        held.computeIfAbsent(partition, unused -> new ArrayList<>())
            .addAll(records.records(partition));
      }
      nextOffsets.putAll(records.nextOffsets());
      if (held.isEmpty() || System.nanoTime() - burstBegan < BURST_NANOS) {
        return ConsumerRecords.empty();
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(WorkRequest.STALE_MS + 200));
      burstBegan = System.nanoTime();
      ConsumerRecords<byte[], byte[]> late =
          new ConsumerRecords<>(Map.copyOf(held), Map.copyOf(nextOffsets));
      held.clear();
      nextOffsets.clear();
      return late;
    }
  }

  @Test
  void manyLargeDedupBatchesFitTheStatedHeap() throws Exception {
    try (Sheaf sheaf = Sheaf.namespace(SHARDS);
        Launched service =
            Launched.sheaf(
                folder,
                sheaf.environment("-Xmx512m"),
                "serve",
                "--shards=" + SHARDS,
                "--http-port=0")) {
      service.says("Sheaf is ready");
      String ids = Records.array(IDS, String::valueOf);
      IntStream.range(0, BATCHES).forEach(batch -> sheaf.produce(contribution(batch, ids)));
      sheaf.produce(Records.array(BATCHES, batch -> contribution(batch, "[-1]")));
      IntStream.range(0, BATCHES).forEach(batch -> sheaf.produce(contribution(batch, "[-2]")));

      try (Gateway gateway = new Gateway(sheaf.connection())) {
        eventually()
            .pollInterval(Duration.ofMillis(200))
            .until(
                () ->
                    new JobQueries(gateway)
                            .queues().join().stream()
                                .mapToLong(queue -> queue.items(Status.READY))
                                .sum()
                        == BATCHES * (IDS + 2L));
      }
      service.terminate().exitsWith(0);
    }
  }

  @Test
  void instanceThatReadsEverythingLateHandsOutJobsAndSaysThatItIsBehind() {
    try (Sheaf sheaf = Sheaf.start(1)) {
      Connection hasty = sheaf.connection().timeout(Duration.ofSeconds(2));
      SheafClient client = sheaf.own(SheafClient.connect(hasty));
      sheaf.instance(0).service().close();
      assertThat(client.submit(Enqueue.of("t", 0)))
          .failsWithin(Sheaf.PATIENCE)
          .withThrowableThat()
          .withMessageContaining("may be down");

      Connection late =
          sheaf
              .connection()
              .properties(Map.of("main.consumer.interceptor.classes", Late.class.getName()));
      MeterRegistry meters = new SimpleMeterRegistry();
      sheaf.own(Service.start(ServiceSettings.of(late, Kafka.scratch("state")), meters));
      Set<Integer> ran = ConcurrentHashMap.newKeySet();
      sheaf.worker(worker -> worker.handleOthers(work -> ran.add(work.payload().asInt())));

      eventually()
          .untilAsserted(
              () ->
                  assertThat(client.submit(Enqueue.of("t", 1)))
                      .failsWithin(Sheaf.PATIENCE)
                      .withThrowableThat()
                      .withMessageContaining("it is running, but"));
      eventually()
          .pollInterval(Duration.ofMillis(500))
          .until(
              () -> {
                sheaf.produce(Records.job("default", 2));
                return meters.get("sheaf.intake.delay.seconds").gauge().value() > 3
                    && ran.contains(0);
              });
    }
  }

  private static String contribution(int batch, String ids) {
    return "{\"type\":\"t\",\"payload\":%s,\"batch\":{\"key\":\"k%d\",\"limit\":100000,\"dedup\":true}}"
        .formatted(ids, batch);
  }
}
