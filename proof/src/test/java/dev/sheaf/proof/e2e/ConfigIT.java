package dev.sheaf.proof.e2e;

import static dev.sheaf.proof.e2e.Sheaf.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.ConfigOption;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.internal.config.ConfigChange;
import dev.sheaf.client.internal.config.ConfigLog;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.config.StoredConfig;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobFilter;
import dev.sheaf.streamapp.internal.service.Service;
import dev.sheaf.streamapp.internal.service.ServiceSettings;
import dev.sheaf.streamapp.internal.topics.ConfigCopy;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;

/** The configuration in Kafka, as instances and the Java client see it. */
class ConfigIT {
  @Test
  void enqueueAfterAnApplyGetsItOnEveryInstanceAndAfterARestart() {
    try (Sheaf sheaf = Sheaf.start(4)) {
      sheaf.addInstance();
      eventually().until(() -> runsShards(sheaf, 0) && runsShards(sheaf, 1));
      for (int round = 1; round <= 3; round++) {
        sheaf.client().applyConfig("types: {t: {queue: q" + round + "}}", ConfigOption.FORCE);
        assertEveryRouterSendsTo(sheaf, "q" + round, 4);
      }

      sheaf.instance(0).service().close();
      sheaf.instance(1).service().close();
      // They wait in Kafka, so they are the first that the new instance's routers see.
      IntStream.range(0, 4)
          .forEach(partition -> sheaf.produce(sheaf.topics().enqueue(), partition, plain("t")));
      sheaf.addInstance();
      assertEveryRouterSendsTo(sheaf, "q3", 12);
    }
  }

  @Test
  void appliesAtOnceLoseNothingAndAreNeverSeenInPart() throws Exception {
    try (Sheaf sheaf = withOnlyTheTopic()) {
      int writers = 6;
      ExecutorService threads = Executors.newFixedThreadPool(writers);
      List<CompletableFuture<ConfigChange>> applies =
          IntStream.range(1, writers + 1)
              .mapToObj(
                  n ->
                      CompletableFuture.supplyAsync(
                          () ->
                              apply(
                                  sheaf,
                                  "queues: {a: {concurrency: %d}, own%d: {concurrency: 1}, z: {concurrency: %d}}"
                                      .formatted(n, n, n)),
                          threads))
              .toList();
      threads.shutdown();
      try (ConfigLog log = new ConfigLog(sheaf.kafka())) {
        eventually()
            .pollInSameThread()
            .until(
                () -> {
                  StoredConfig seen = log.read(Sheaf.PATIENCE);
                  assertThat(seen.entry("queues", "a").map(ConfigEntry::value))
                      .isEqualTo(seen.entry("queues", "z").map(ConfigEntry::value));
                  return applies.stream().allMatch(CompletableFuture::isDone);
                });
        assertThat(log.read(Sheaf.PATIENCE).entries()).hasSize(writers + 2);
      }
      assertThat(applies.stream().flatMap(apply -> apply.join().differences().stream()))
          .as("each saw the one before it, so only one can have made the shared entry")
          .filteredOn(difference -> difference.name().equals("a") && difference.before() == null)
          .hasSizeLessThanOrEqualTo(1);
    }
  }

  @Test
  void writerThatDiedMidwayChangesNothingAndHoldsUpNoOne() {
    try (Sheaf sheaf = withOnlyTheTopic()) {
      String topic = ConfigLog.topic(sheaf.topics());
      Producer<byte[], byte[]> dead = sheaf.own(sheaf.kafka().transactionalProducer(topic));
      dead.initTransactions();
      dead.beginTransaction();
      sheaf.kafka().await(dead.send(record(topic, "queues/half", "{\"concurrency\":1}")));

      apply(sheaf, "queues: {whole: {concurrency: 1}}");

      assertThat(new ConfigStore(sheaf.kafka()).get().entries()).containsOnlyKeys("queues/whole");
    }
  }

  @Test
  void copyIsKeptThroughAnUnreadableEntryAndTheLossOfItsTopic() {
    try (Sheaf sheaf = withOnlyTheTopic()) {
      String topic = ConfigLog.topic(sheaf.topics());
      apply(sheaf, "queues: {q: {concurrency: 3}}");
      AtomicReference<Uuid> readable = new AtomicReference<>(Uuid.randomUuid());
      ConfigCopy copy = sheaf.own(new ConfigCopy(sheaf.kafka(), readable::get));
      Configuration first = copy.configuration();
      assertThat(first.queue("q").whole().concurrency()).isEqualTo(3);

      eventually().until(() -> !copy.allowsRouting());
      sheaf
          .kafka()
          .await(
              sheaf
                  .own(sheaf.kafka().producer(Sheaf.PATIENCE))
                  .send(record(topic, "queues/q", "{\"of_a_later_release\":1}")));
      eventually()
          .until(
              () -> {
                copy.refresh();
                return copy.allowsRouting();
              });
      assertThat(copy.configuration()).isSameAs(first);
      assertThat(new ConfigStore(sheaf.kafka()).get().warnings())
          .singleElement()
          .asString()
          .contains("queues/q", "of_a_later_release");

      readable.set(null);
      copy.refresh();
      assertThat(copy.allowsRouting()).isTrue();
      assertThat(copy.configuration()).isSameAs(first);

      assertThat(apply(sheaf, "queues: {q: {concurrency: 4}}").warnings()).isEmpty();
      readable.set(Uuid.randomUuid());
      copy.refresh();
      assertThat(copy.configuration().queue("q").whole().concurrency()).isEqualTo(4);
    }
  }

  @Test
  void serviceRunsWithoutTheTopicAndPicksItUp() {
    try (Sheaf sheaf = Sheaf.namespace(1);
        Admin admin = sheaf.kafka().admin()) {
      TopicSetup setup = new TopicSetup(sheaf.kafka(), admin);
      assertThat(setup.check(new TopicPlan(setup.layout(1, Set.of())), true)).isEmpty();
      ServiceSettings mayNotCreate =
          new ServiceSettings(sheaf.connection(), Kafka.scratch("state"), 1, Set.of(), false, 1, 0);
      sheaf.own(Service.start(mayNotCreate, new SimpleMeterRegistry())).awaitReady(Sheaf.PATIENCE);
      assertThat(sheaf.submit(Enqueue.of("t", 1)).queue()).isEqualTo("default");
      assertThatThrownBy(() -> sheaf.client().applyConfig("types: {u: {queue: q}}"))
          .hasMessageContainingAll(
              "no topic " + ConfigLog.topic(sheaf.topics()), "sheaf topics plan");

      assertThat(setup.checkOptional(TopicPlan.config(sheaf.topics()), true)).isEmpty();
      sheaf.client().applyConfig("types: {u: {queue: q}}");

      eventually().until(() -> sheaf.submit(Enqueue.of("u", 1)).queue().equals("q"));
      assertThat(Json.read(sheaf.client().config()).at("/types/u/queue").asText()).isEqualTo("q");
      assertThatThrownBy(() -> sheaf.client().deleteConfig("types", "u"))
          .hasMessageContaining("has jobs");
      assertThat(sheaf.client().deleteConfig("types", "u", ConfigOption.FORCE)).isTrue();
    }
  }

  /** Enqueues to each partition as a plain producer, and waits until the queue has so many jobs. */
  private static void assertEveryRouterSendsTo(Sheaf sheaf, String queue, long jobs) {
    IntStream.range(0, 4)
        .forEach(partition -> sheaf.produce(sheaf.topics().enqueue(), partition, plain("t")));
    try (Gateway gateway = new Gateway(sheaf.connection())) {
      JobFilter inQueue = new JobFilter(null, Set.of(queue), Set.of("t"), null);
      eventually()
          .untilAsserted(
              () -> assertThat(new JobQueries(gateway).count(inQueue).join()).isEqualTo(jobs));
    }
  }

  private static boolean runsShards(Sheaf sheaf, int instance) {
    return sheaf.instance(instance).meters().find("sheaf.shards.active").gauges().stream()
        .anyMatch(gauge -> gauge.value() > 0);
  }

  private static Sheaf withOnlyTheTopic() {
    Sheaf sheaf = Sheaf.namespace(1);
    try (Admin admin = sheaf.kafka().admin()) {
      assertThat(
              new TopicSetup(sheaf.kafka(), admin)
                  .checkOptional(TopicPlan.config(sheaf.topics()), true))
          .isEmpty();
    }
    return sheaf;
  }

  /** Through a store of its own, as from another process. */
  private static ConfigChange apply(Sheaf sheaf, String document) {
    return new ConfigStore(sheaf.kafka())
        .apply(ConfigDocument.parse(document.getBytes(UTF_8)), Set.of(ConfigStore.Mode.STARTING));
  }

  private static byte[] plain(String type) {
    return ("{\"type\":\"" + type + "\",\"payload\":1}").getBytes(UTF_8);
  }

  private static ProducerRecord<byte[], byte[]> record(String topic, String key, String value) {
    return new ProducerRecord<>(topic, 0, key.getBytes(UTF_8), value.getBytes(UTF_8));
  }
}
