package dev.sheaf.bench.internal.measure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Loader;
import dev.sheaf.bench.internal.rig.LocalSheaf;
import dev.sheaf.bench.internal.rig.Rig;
import dev.sheaf.bench.internal.rig.ServeProcess;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.streamapp.internal.source.SourceListing;
import dev.sheaf.streamapp.internal.source.SourceStatus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What sources cost: a record, and when idle. */
public final class SourceLoad {
  private static final int SHOPS = 100;
  private static final int LIMIT = 100;
  private static final int IDLE_SOURCES = 50;
  private static final String ENQUEUE =
      "{\"type\":\"load\",\"payload\":[%s],\"batch\":{\"limit\":100,\"key\":\"shop-%s\",\"max_delay\":\"1m\"}}";

  /** With the id and the shop, 1 KB in 34 values. */
  private static final String FIELDS =
      IntStream.range(0, 16)
          .mapToObj(
              n ->
                  "\"count_%d\":%d,\"label_%d\":\"some words about the product\""
                      .formatted(n, 1_000_003 * n, n))
          .collect(Collectors.joining(","));

  private SourceLoad() {}

  /** Items a second up to the handler, from a source or from the enqueues that it would make. */
  public static void rate(ContenderRun run, boolean throughSource) throws Exception {
    int items = Math.max(1, run.scaled(400_000) / (SHOPS * LIMIT)) * SHOPS * LIMIT;
    KafkaClients kafka = run.rig().newNamespace();
    Tally tally = new Tally();
    try (LocalSheaf sheaf = new LocalSheaf(run.rig(), kafka)) {
      sheaf
          .crew()
          .add(
              worker ->
                  worker
                      .concurrency(4)
                      .handleOthers(
                          work ->
                              work.payload().forEach(item -> tally.see(item.get("id").asInt()))));
      sheaf.awaitReady();
      String topic =
          throughSource
              ? start(run.rig(), kafka, 1, ENQUEUE.formatted(".", "\\(.shop)")).get(0)
              : kafka.topics().enqueue();
      try (Loader loader = new Loader(kafka, topic)) {
        loader.load(
            0,
            items,
            item -> {
              String record = "{\"id\":" + item + ",\"shop\":" + item % SHOPS + "," + FIELDS + "}";
              return (throughSource ? record : ENQUEUE.formatted(record, item % SHOPS))
                  .getBytes(UTF_8);
            });
        run.reportRate(
            items,
            () -> {
              loader.release();
              tally.await(items);
            });
      }
    }
  }

  /** The percent of a core that 50 idle sources add: two processes are watched at the same time. */
  public static void idle(ContenderRun run) throws IOException {
    KafkaClients kafka = run.rig().newNamespace();
    try (ServeProcess with = new ServeProcess(run.rig(), kafka);
        ServeProcess without = new ServeProcess(run.rig(), run.rig().newNamespace())) {
      with.awaitReady();
      without.awaitReady();
      start(run.rig(), kafka, IDLE_SOURCES, ".");
      Waiting.pause(Duration.ofMillis(run.scaled(60_000)));
      for (int pass = 0; pass < 3; pass++) {
        Duration before = with.cpuTime().minus(without.cpuTime());
        long start = System.nanoTime();
        Waiting.pause(Duration.ofMillis(run.scaled(10_000)));
        Duration added = with.cpuTime().minus(without.cpuTime()).minus(before);
        run.report(100.0 * added.toNanos() / (System.nanoTime() - start));
      }
    }
  }

  /** Makes that many sources, each on a new topic, and gives the topics once all have started. */
  static List<String> start(Rig rig, KafkaClients kafka, int count, String enqueue) {
    List<String> topics =
        IntStream.range(0, count).mapToObj(n -> kafka.topics().namespace() + "-" + n).toList();
    topics.forEach(topic -> rig.createTopic(kafka, topic));
    List<ConfigEntry> entries =
        topics.stream()
            .map(
                topic ->
                    new ConfigEntry(
                        ConfigEntry.SOURCES,
                        topic,
                        Json.object()
                            .put("topic", topic)
                            .put("start", "earliest")
                            .put("enqueue", enqueue)))
            .toList();
    new ConfigStore(kafka).apply(entries, Set.of(ConfigStore.Mode.STARTING));
    Waiting.until(
        "the sources run",
        () ->
            SourceListing.read(kafka).stream()
                .allMatch(
                    source ->
                        source.state() == SourceStatus.State.RUNNING && source.lag() != null));
    return topics;
  }
}
