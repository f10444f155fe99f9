package dev.sheaf.bench.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.Receipt;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/**
 * How tenants share two workers of two slots, whose jobs of 20 ms make them ask ahead. A quiet
 * tenant's wait is counted from its sending, which is some hops earlier than the promise counts.
 */
public final class Fairness {
  private static final int WORKERS = 2;
  private static final int SLOTS = 2;
  private static final Duration JOB = Duration.ofMillis(20);
  private static final int SPARE_STARTS = 10;
  private static final int SHARED_STARTS = 400;

  private final ContenderRun run;
  private final KafkaClients kafka;
  private final LocalSheaf sheaf;
  private final SheafClient client;

  private Fairness(ContenderRun run, KafkaClients kafka, LocalSheaf sheaf, SheafClient client) {
    this.run = run;
    this.kafka = kafka;
    this.sheaf = sheaf;
    this.client = client;
  }

  public static void measure(ContenderRun run) throws IOException {
    KafkaClients kafka = run.rig().newNamespace();
    try (LocalSheaf sheaf = new LocalSheaf(run.rig(), kafka);
        SheafClient client = SheafClient.connect(kafka.connection())) {
      sheaf.awaitReady();
      Fairness fairness = new Fairness(run, kafka, sheaf, client);
      fairness.quietTenants("turns_flood", 1, "1h");
      fairness.quietTenants("turns_crowd", 1_000, "1s");
      fairness.weights("turns_weights_one_shard", true);
      fairness.weights("turns_weights_two_shards", false);
    }
  }

  /**
   * Reports the most starts that came before a quiet tenant's job, behind 100,000 relaxed jobs, and
   * how many are allowed. Every other quiet tenant is in the shard of the first busy one.
   */
  private void quietTenants(String key, int busyTenants, String maxLatency) {
    try (MeasuredQueue queue = new MeasuredQueue(kafka, key)) {
      queue.load(100_000, item -> "busy" + item % busyTenants, "1h");
      start(key, queue);
      long since = System.currentTimeMillis();
      long worst = 0;
      for (int sample = 0; sample < run.scaled(16); sample++) {
        String tenant = tenantBeside("busy0", sample % 2 == 0, "quiet" + sample);
        int item = queue.items();
        int from = queue.starts.count();
        client.submit(queue.next(tenant, maxLatency)).join();
        Waiting.until(
            tenant + " starts", () -> queue.starts.items(from).anyMatch(each -> each == item));
        worst = Math.max(worst, queue.starts.items(from).takeWhile(each -> each != item).count());
      }
      run.figures().add(key + "_starts", (double) worst);
      run.figures().add(key + "_allowed", WORKERS * SLOTS + askedAhead(since) + SPARE_STARTS);
    }
  }

  /** Reports the starts of a tenant of weight 3, for each of one of weight 1. */
  private void weights(String key, boolean oneShard) {
    String light = tenantBeside("heavy", oneShard, "light");
    MeasuredQueue.limit(kafka, key, "tenants: {heavy: {weight: 3}}");
    try (MeasuredQueue queue = new MeasuredQueue(kafka, key)) {
      queue.load(10 * SHARED_STARTS, item -> item % 2 == 0 ? "heavy" : light, "1h");
      start(key, queue);
      int from = queue.starts.count();
      queue.starts.awaitMore(SHARED_STARTS);
      long heavy =
          queue.starts.items(from).limit(SHARED_STARTS).filter(item -> item % 2 == 0).count();
      run.figures().add(key, (double) heavy / (SHARED_STARTS - heavy));
    }
  }

  private void start(String name, MeasuredQueue queue) {
    Waiting.forCount(
        "enqueues taken in", queue.items(), Duration.ofMillis(50), () -> sheaf.takenIn(name));
    queue.addWorkers(WORKERS, SLOTS, () -> Waiting.pause(JOB));
    queue.starts.awaitMore(100);
  }

  /** A name with this prefix, of a tenant that is in the shard of {@code other} or is not. */
  private String tenantBeside(String other, boolean sameShard, String prefix) {
    int shard = shardOf(other);
    return IntStream.range(0, 1_000)
        .mapToObj(suffix -> prefix + "-" + suffix)
        .filter(name -> (shardOf(name) == shard) == sameShard)
        .findFirst()
        .orElseThrow();
  }

  private int shardOf(String tenant) {
    String probe = "{\"type\":\"probe\",\"queue\":\"probes\",\"payload\":0,\"tenant\":\"%s\"}";
    Receipt receipt = client.submit(Enqueue.fromJson(probe.formatted(tenant))).join();
    return requireNonNull(JobId.parse(receipt.id())).shard();
  }

  /** The sum of the most jobs that each worker has asked ahead in one request, since then. */
  private double askedAhead(long since) {
    TopicPartition requests = new TopicPartition(kafka.topics().leases(), 0);
    Map<WorkerId, Integer> most = new HashMap<>();
    try (KafkaConsumer<byte[], byte[]> reader = kafka.consumer(Map.of(), Map.of())) {
      reader.assign(List.of(requests));
      long end = requireNonNull(reader.endOffsets(List.of(requests)).get(requests));
      while (reader.position(requests) < end) {
        for (ConsumerRecord<byte[], byte[]> record : reader.poll(Duration.ofMillis(100))) {
          if (record.timestamp() >= since) {
            WorkRequest request = WorkRequest.decode(record.value());
            most.merge(request.worker(), request.ahead(), Math::max);
          }
        }
      }
    }
    return most.values().stream().mapToInt(Integer::intValue).sum();
  }
}
