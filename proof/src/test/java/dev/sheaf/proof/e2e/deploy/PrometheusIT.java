package dev.sheaf.proof.e2e.deploy;

import static dev.sheaf.proof.e2e.deploy.DeployFiles.find;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.client.Enqueue;
import dev.sheaf.proof.e2e.Kafka;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.proof.e2e.SourceTopics;
import dev.sheaf.proof.e2e.Tools;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * A real Prometheus scrapes two instances and a worker, each a process of its own. The worker takes
 * the queue mail; the others have none. The test that kills an instance comes last.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PrometheusIT {
  private static final int SHARDS = 4;

  /** The second queue of the pool push, in the chart's test values. */
  private static final String ODD_QUEUE = "a.b \"c\" (d)";

  private static final String ITEMS = "sheaf_items{queue=\"push\", status=\"ready\"}";
  private static final String JOBS = "sheaf_jobs{queue=\"push\", status=\"ready\"}";

  private static final Map<String, Launched> INSTANCES = new HashMap<>();
  private static Sheaf sheaf;
  private static String worker;
  private static Prometheus prometheus;

  @BeforeAll
  static void start() throws Exception {
    Path program = Tools.require("prometheus");
    sheaf = Sheaf.namespace(SHARDS);
    // With standbys, each instance holds a copy of every shard, which must not be counted.
    String serve =
        "serve --http-port 0 --http-token secret --standby-replicas 1 --shards " + SHARDS;
    for (Launched instance : List.of(sheaf(serve), sheaf(serve))) {
      INSTANCES.put(instance.says("API at http://([^,]+),").group(1), instance);
    }
    worker =
        sheaf("work --queues mail --concurrency 2 --metrics-port 0 -- grep -q good")
            .says("Metrics are at http://([^/]+)/")
            .group(1);
    Path directory = Kafka.scratch("prometheus");
    Map<String, List<String>> targets =
        Map.of("sheaf", List.copyOf(INSTANCES.keySet()), "sheaf-workers", List.of(worker));
    prometheus = new Prometheus(launch(directory, program, Prometheus.flags(directory, targets)));

    sheaf.client().pause("paused");
    SourceTopics topics = sheaf.own(new SourceTopics(sheaf.kafka()));
    String clicks = sheaf.connection().namespace() + ".clicks";
    topics.create(clicks, 2);
    topics.send(clicks, 0, 1, 2, 3);
    topics.apply("clicks", "topic: " + clicks + ", start: earliest, enqueue: ., paused: true");
    topics.apply("lost", "topic: " + clicks + "-gone, start: earliest, enqueue: .");
    sheaf.produce(
        IntStream.range(0, 1_000)
            .mapToObj(PrometheusIT::push)
            .collect(Collectors.joining(",", "[", "]")));
    sheaf.submitAll(
        Stream.of(
            Enqueue.of("t", "good").queue("mail"),
            Enqueue.of("t", "bad").queue("mail").retryLimit(0),
            Enqueue.of("t", 0).queue(ODD_QUEUE),
            Enqueue.of("t", 0).queue(ODD_QUEUE.replace('.', 'x')),
            Enqueue.of("t", 0).queue("paused").maxLatency(Duration.ZERO),
            Enqueue.of("t", 0).queue("late").maxLatency(Duration.ZERO)));
    sheaf.produce("{\"type\":\"t\",\"queue\":\"never-a-label\"}");
    shows("sum(up)", 3);
    shows("sum(" + ITEMS + ")", 1_000);
    shows("sum(sheaf_ready)", 2);
    shows("count(sheaf_shards_active > 0)", 2);
    shows("sum(sheaf_jobs{queue=\"mail\", status=\"dead\"})", 1);
  }

  @AfterAll
  static void stop() {
    if (sheaf != null) {
      sheaf.close();
    }
  }

  @Test
  void gaugesSumToTheClustersFigures() {
    shows("sum(" + ITEMS + ")", 1_000);
    shows("sum(" + JOBS + ")", 10);
    shows("sum(sheaf_shards_active)", SHARDS);
    shows("sum(sheaf_dispatcher_active)", 1);
    shows("sum(sheaf_workers)", 1);
    shows("sum(sheaf_source_lag)", 3);
    shows("sum(sheaf_source_paused{source=\"clicks\"})", 1);
    shows("sum(sheaf_source_failing{source=\"lost\"})", 1);
    shows("sum(sheaf_worker_slots{pool=\"default\"})", 2);
    shows("sum(sheaf_slots_needed{queue=\"push\"})", 1);
    shows("sum(sheaf_intake_lag)", 0);
    shows("max(sheaf_overdue_seconds{queue=\"late\"}) > bool 0", 1);
    shows("max(sheaf_overdue_seconds{queue=\"paused\"})", 0);
    shows("sum(sheaf_slots_needed{queue=\"paused\"}) or vector(0)", 0);
  }

  /** At least, because a transaction that a rebalance aborts is counted again. */
  @Test
  void countersShowWhatHappened() throws Exception {
    Map.of(
            "sheaf_enqueues_total{queue=\"push\", outcome=\"created\"}", 10,
            "sheaf_enqueues_total{queue=\"push\", outcome=\"folded\"}", 990,
            "sheaf_enqueues_total{outcome=\"rejected\"}", 1,
            "sheaf_batches_sealed_total{queue=\"push\", reason=\"limit\"}", 10,
            "sheaf_batch_items_sum{queue=\"push\"}", 1_000,
            "sheaf_job_wait_seconds_count{queue=\"mail\"}", 2,
            "sheaf_results_total{queue=\"mail\", outcome=\"completed\"}", 1,
            "sheaf_results_total{queue=\"mail\", outcome=\"dead\"}", 1,
            "sheaf_worker_outcomes_total{queue=\"mail\", outcome=\"done\"}", 1,
            "sheaf_worker_outcomes_total{queue=\"mail\", outcome=\"failed\"}", 1)
        .forEach((counter, least) -> shows("sum(" + counter + ") >= bool " + least, 1));
    assertThat(prometheus.query("{queue=\"never-a-label\"}")).isEmpty();
  }

  @Test
  void intakeLagCountsWhatWaitsBehindAProducersOpenTransaction() {
    Map<String, Object> config =
        Map.of(
            "bootstrap.servers",
            Kafka.bootstrapServers(),
            "transactional.id",
            "prometheus-it",
            "transaction.timeout.ms",
            600_000);
    String enqueue = "{\"type\":\"t\",\"queue\":\"held\",\"payload\":0}";
    try (var producer =
        new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer())) {
      producer.initTransactions();
      producer.beginTransaction();
      byte[] value = enqueue.getBytes(StandardCharsets.UTF_8);
      sheaf
          .kafka()
          .await(producer.send(new ProducerRecord<>(sheaf.topics().enqueue(), 0, null, value)));
      IntStream.range(0, 20).forEach(unused -> sheaf.produce(enqueue));
      shows("sum(sheaf_intake_lag)", 21);
      producer.abortTransaction();
    }
    shows("sum(sheaf_jobs{queue=\"held\"})", 20);
    shows("sum(sheaf_intake_lag)", 0);
  }

  @Test
  void everyAlertEvaluatesOnSeriesThatExist() throws Exception {
    List<String> queries = DeployFiles.yaml("prometheus/alerts.yml").findValuesAsText("expr");
    queries.forEach(PrometheusIT::readsWhatExists);
    soon(
        () ->
            assertThat(prometheus.rules())
                .hasSameSizeAs(queries)
                .allMatch(rule -> rule.get("health").asText().equals("ok")));
    soon(
        () ->
            assertThat(prometheus.labelValues("ALERTS{alertname=\"SheafNoWorkers\"}", "queue"))
                .contains("push", "late")
                .doesNotContain("mail", "paused"));
    shows(
        "count(ALERTS{alertname=~\"Sheaf(Down|TasksMissing|InstanceNotReady)\"}) or vector(0)", 0);
  }

  @Test
  void everyPanelAndVariableOfTheDashboardHasData() throws Exception {
    JsonNode dashboard = Json.read(DeployFiles.text("grafana/sheaf.json"));
    assertThat(dashboard.findParents("expr")).isNotEmpty();
    for (JsonNode target : dashboard.findParents("expr")) {
      String query = withVariables(target.get("expr").asText());
      readsWhatExists(query);
      List<String> legend = find(target.get("legendFormat").asText(), "\\{\\{(\\w+)}}");
      soon(
          () ->
              assertThat(prometheus.query(query))
                  .as(query)
                  .isNotEmpty()
                  .allMatch(series -> legend.stream().allMatch(series.get("metric")::has)));
    }
    for (JsonNode variable : dashboard.at("/templating/list")) {
      if (variable.get("type").asText().equals("query")) {
        String call = withVariables(variable.get("query").asText());
        String selector = find(call, "^label_values\\((.*), \\w+\\)$").get(0);
        String label = find(call, "(\\w+)\\)$").get(0);
        soon(
            () ->
                assertThat(prometheus.labelValues(selector, label))
                    .isNotEmpty()
                    .doesNotContain(""));
      }
    }
  }

  @Test
  void scalerSeesItsOwnQueuesAndTellsNoWorkFromNoService() throws Exception {
    String query = scalerQuery();
    readsWhatExists(query);
    shows("sum(sheaf_slots_needed) >= bool 4", 1);
    shows(query, 2);
    shows(scalerQuery("--set=workers.push.queues={unused}"), 0);
    assertThat(prometheus.query(scalerQuery("--namespace=elsewhere"))).isEmpty();
  }

  @Test
  void manualListsExactlyWhatIsExported() throws Exception {
    soon(
        () -> {
          StringBuilder both = new StringBuilder();
          Map<String, MetricsPage.Family> exported = new HashMap<>();
          for (String instance : INSTANCES.keySet()) {
            String metrics = Prometheus.get(instance, "/metrics");
            exported.putAll(MetricsPage.exported(metrics));
            both.append(metrics);
          }
          assertThat(exported)
              .containsExactlyInAnyOrderEntriesOf(
                  MetricsPage.documented("Jobs and queues", "Sources", "Instances", "The JVM"));
          String ofWorker = Prometheus.get(worker, "/metrics");
          assertThat(MetricsPage.exported(ofWorker))
              .containsExactlyInAnyOrderEntriesOf(MetricsPage.documented("Workers", "The JVM"));
          assertThat(find(both + ofWorker, "(?:status|outcome|reason)=\"(\\w+)\""))
              .isSubsetOf(find(MetricsPage.text(), "`(\\w+)`"));
        });
    find(MetricsPage.text(), "(?m)^\\|[^|`]+\\| `([^`]+)` \\|$").forEach(PrometheusIT::answers);
    for (String address : Stream.concat(INSTANCES.keySet().stream(), Stream.of(worker)).toList()) {
      DeployFiles.start("promtool", "check", "metrics")
          .type(Prometheus.get(address, "/metrics"))
          .exitsWith(0);
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void backlogIsTheSameAfterTheInstanceThatHeldItIsKilled() {
    List<String> holders = new ArrayList<>();
    soon(
        () -> {
          holders.clear();
          holders.addAll(prometheus.labelValues(ITEMS + " == 1000", "instance"));
          assertThat(holders).hasSize(1);
        });
    INSTANCES.remove(holders.get(0)).close();

    String survivor = INSTANCES.keySet().iterator().next();
    shows("sheaf_shards_active{instance=\"" + survivor + "\"}", SHARDS);
    shows("sum(up{job=\"sheaf\"})", 1);
    shows("sum(" + ITEMS + ")", 1_000);
    shows("sum(" + JOBS + ")", 10);
    shows("sum(sheaf_slots_needed{queue=\"push\"})", 1);
    shows("sum(sheaf_workers)", 1);
    shows("max(sheaf_queue_paused{queue=\"paused\"})", 1);
    shows("sum(sheaf_intake_lag)", 0);
    shows("sum(sheaf_source_lag)", 3);
    soon(
        () ->
            assertThat(
                    prometheus.labelValues(
                        "ALERTS{alertname=\"SheafInstanceNotReady\"}", "instance"))
                .isEqualTo(holders));
  }

  /** The query is valid, each selector finds series, and they have the labels that it groups by. */
  private static void readsWhatExists(String query) {
    assertThat(PromQl.bareNames(query)).as(query).isEmpty();
    assertThat(PromQl.selectors(query)).as(query).isNotEmpty();
    soon(
        () -> {
          prometheus.query(query);
          Set<String> labels = new HashSet<>();
          for (String selector : PromQl.selectors(query).toList()) {
            List<JsonNode> found = prometheus.query(selector);
            assertThat(found).as(selector).isNotEmpty();
            found.forEach(
                series -> series.get("metric").fieldNames().forEachRemaining(labels::add));
          }
          assertThat(PromQl.groupingLabels(query)).as(query).isSubsetOf(labels);
        });
  }

  private static void answers(String query) {
    soon(() -> assertThat(prometheus.query(query)).as(query).isNotEmpty());
  }

  private static void shows(String query, double value) {
    soon(() -> assertThat(prometheus.values(query)).as(query).containsExactly(value));
  }

  private static void soon(ThrowingRunnable check) {
    Sheaf.eventually()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(check);
  }

  /** As Grafana fills them in, with every queue chosen. */
  private static String withVariables(String query) {
    return query
        .replace("$namespace", ".*")
        .replace("$queue", ".*")
        .replace("${job}", "sheaf")
        .replace("$job", "sheaf")
        .replace("$__rate_interval", "1m");
  }

  private static String scalerQuery(String... flags) throws Exception {
    String[] all =
        Stream.concat(Stream.of(DeployFiles.FULL_VALUES), Stream.of(flags)).toArray(String[]::new);
    return DeployFiles.ofKind(DeployFiles.chart(all), "ScaledObject")
        .get(0)
        .findValue("query")
        .asText();
  }

  private static String push(int id) {
    return """
        {"type":"push","queue":"push","max_latency":"1h","payload":[%d],"batch":{"limit":100}}"""
        .formatted(id);
  }

  private static Launched sheaf(String args) throws IOException {
    return launch(Kafka.scratch("sheaf"), Launched.ROOT.resolve("sheaf"), List.of(args.split(" ")));
  }

  /** With a time limit, so that it ends even if this JVM is killed. */
  private static Launched launch(Path directory, Path program, List<String> args)
      throws IOException {
    String timeout = Tools.require("timeout").toString();
    List<String> command =
        new ArrayList<>(
            List.of(timeout, "--foreground", "--signal=KILL", "15m", program.toString()));
    command.addAll(args);
    // A young generation so small that each process has a collection to report.
    Map<String, String> environment = sheaf.environment("-Xmx256m", "-Xmn16m", "-XX:+UseSerialGC");
    return sheaf.own(new Launched(directory, environment, command));
  }
}
