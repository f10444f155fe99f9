package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Loader;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.Rig;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

/** What {@code dedup_by} costs, in time and in space. */
public final class LatestWins {
  private static final int KEYS = 10;
  private static final int STEPS = 10;

  /** The payload. Those of one shop fold together. */
  public record Changes(int shop, List<Change> products) {}

  /** An item. */
  public record Change(int id, int version) {}

  private final BatchKind<Changes, Change> kind;

  /** An enqueue's text, cut where its shop, id and version go. */
  private final List<String> template;

  private LatestWins(int limit) {
    kind =
        JobKind.of("index", Changes.class)
            .batch(".products", Change.class)
            .limit(limit)
            .dedupBy(".id")
            .maxDelay(Duration.ofMinutes(10));
    Changes marks = new Changes(777, List.of(new Change(777, 777)));
    template = List.of(kind.job(marks).toJson().split("777", -1));
  }

  /** Enqueues a second, of which every other replaces an item somewhere in its open batch. */
  public static void rate(ContenderRun run, int limit) throws Exception {
    LatestWins workload = new LatestWins(limit);
    int ids = Math.max(1, run.scaled(400_000) / (KEYS * limit)) * KEYS * limit;
    KafkaClients kafka = run.rig().newNamespace();
    Tally tally = new Tally();
    try (LocalSheaf sheaf = new LocalSheaf(run.rig(), kafka);
        Loader loader = new Loader(kafka)) {
      sheaf
          .crew()
          .add(
              worker ->
                  worker
                      .concurrency(4)
                      .handle(
                          workload.kind,
                          batch -> batch.values().forEach(item -> tally.seeAgain(item.id()))));
      sheaf.awaitReady();
      Random random = new Random(1);
      for (int id = 0; id < ids; id++) {
        int shop = id % KEYS;
        int inBatch = id / KEYS % limit;
        if (inBatch > 0) {
          int earlier = id - KEYS * (1 + random.nextInt(inBatch));
          loader.add(shop % Rig.PARTITIONS, workload.text(shop, earlier, id));
        }
        loader.add(shop % Rig.PARTITIONS, workload.text(shop, id, id));
      }
      loader.flush();
      run.reportRate(
          2 * ids - ids / limit,
          () -> {
            loader.release();
            tally.await(ids);
          });
    }
  }

  /** The most kilobytes that the shards store, at ten points in a million updates of one id. */
  public static void oneId(ContenderRun run) throws Exception {
    LatestWins workload = new LatestWins(10_000);
    KafkaClients kafka = run.rig().newNamespace();
    try (LocalSheaf sheaf = new LocalSheaf(run.rig(), kafka);
        Loader loader = new Loader(kafka);
        SheafClient client = SheafClient.connect(kafka.connection())) {
      sheaf.awaitReady();
      String job = client.submit(workload.kind.job(changeOfOneId(0))).join().id();
      int version = 0;
      long most = 0;
      for (int step = 0; step < STEPS; step++) {
        for (int left = run.scaled(1_000_000 / STEPS); left > 0; left--) {
          loader.add(0, workload.text(0, 0, ++version));
        }
        loader.release();
        Changes latest = changeOfOneId(version);
        Waiting.until(
            "the batch holds only the latest update",
            () -> client.job(job).orElseThrow().payload(Changes.class).equals(latest));
        most = Math.max(most, storedBytes(kafka));
      }
      run.report(most / 1e3);
    }
  }

  private static Changes changeOfOneId(int version) {
    return new Changes(0, List.of(new Change(0, version)));
  }

  private byte[] text(int shop, int id, int version) {
    return (template.get(0)
            + shop
            + template.get(1)
            + id
            + template.get(2)
            + version
            + template.get(3))
        .getBytes(StandardCharsets.UTF_8);
  }

  /** The keys and values that a restore from the changelog would end with. */
  private static long storedBytes(KafkaClients kafka) {
    String changelog = TopicPlan.changelog(kafka.topics());
    Map<List<?>, Integer> sizes = new HashMap<>();
    try (Consumer<byte[], byte[]> consumer =
        kafka.consumer(Map.of("fetch.max.wait.ms", 10), Map.of())) {
      consumer.assign(
          IntStream.range(0, Rig.PARTITIONS)
              .mapToObj(shard -> new TopicPartition(changelog, shard))
              .toList());
      Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
      Waiting.until(
          "the changelog is read",
          () -> {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofMillis(100))) {
              sizes.put(
                  List.of(record.partition(), ByteBuffer.wrap(record.key())),
                  record.value() == null ? 0 : record.key().length + record.value().length);
            }
            return ends.entrySet().stream()
                .allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
          });
    }
    return sizes.values().stream().mapToLong(Integer::longValue).sum();
  }
}
