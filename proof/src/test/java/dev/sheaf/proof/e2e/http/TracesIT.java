package dev.sheaf.proof.e2e.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.Ran;
import dev.sheaf.client.Connection;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.SheafClient;
import dev.sheaf.client.Tracing;
import dev.sheaf.proof.e2e.Launched;
import dev.sheaf.proof.e2e.Sheaf;
import dev.sheaf.proof.e2e.SourceTopics;
import dev.sheaf.worker.Worker;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.LinkData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way in for a trace context, and each way out. */
class TracesIT {
  private static Sheaf sheaf;
  private static Api api;
  private static SourceTopics topics;

  @BeforeAll
  static void start() {
    sheaf = Sheaf.start(1);
    api = new Api(sheaf, 0);
    topics = sheaf.own(new SourceTopics(sheaf.kafka()));
  }

  @AfterAll
  static void stop() {
    sheaf.close();
  }

  @Test
  void kafkaHeaderCountsWhereThereIsNoFieldAndAMalformedOneIsIgnored() {
    String topic = sheaf.topics().enqueue();
    topics.send(
        List.of(
            record(topic, "[" + item("kafka") + "," + item("kafka", context(2)) + "]", context(1)),
            record(topic, item("kafka", context(3)), context(9)),
            record(topic, item("kafka"), "00-nonsense"),
            record(topic, item("kafka"), null),
            record(topic, item("kafka"), context(4))));

    assertThat(contextsOfBatch("kafka", 6)).isEqualTo(contexts(4));
  }

  @Test
  void sourcePassesOnItsRecordsHeader() {
    String topic = sheaf.connection().namespace() + "-traced";
    topics.create(topic, 1);
    topics.send(
        List.of(
            record(topic, item("source"), context(1)),
            record(topic, item("source"), "nonsense"),
            record(topic, item("source", context(2)), context(9))));
    topics.apply("traced", "topic: " + topic + ", start: earliest, enqueue: '.'");

    assertThat(contextsOfBatch("source", 3)).isEqualTo(contexts(2));
    topics.remove("traced");
  }

  @Test
  void httpHeaderCountsWhereThereIsNoFieldAndOnlyAMalformedFieldIsRefused() throws Exception {
    post("/jobs", item("http"), context(1)).is(201);
    post("/jobs", item("http"), "nonsense").is(200);
    post("/jobs", item("http", context(2)), context(9)).is(200);
    post("/jobs", item("http", "nonsense"), context(9)).fails(400, "traceparent must be");
    post("/jobs/bulk", "{\"jobs\":[" + item("http") + "]}", context(3)).is(200);

    assertThat(contextsOfBatch("http", 4)).isEqualTo(contexts(3));
    try (Api.Take take = api.take("queue=http")) {
      assertThat(take.next().get("traceparents")).map(JsonNode::asText).isEqualTo(contexts(3));
    }
  }

  @Test
  void commandSendsContextsAndPassesThemToItsProgram(@TempDir Path directory) throws Exception {
    Map<String, String> environment = new HashMap<>(sheaf.environment());
    environment.put("TRACEPARENT", context(1));
    try (Launched enqueue = Launched.sheaf(directory, environment, "enqueue")) {
      enqueue.type(item("command") + item("command", context(2))).exitsWith(0);
    }
    String single = "{\"type\":\"t\",\"queue\":\"command\",\"payload\":0}";
    Ran.of(sheaf.environment(), single, "enqueue", "--traceparent", context(3)).succeeded();
    assertThat(
            Ran.of(sheaf.environment(), single, "enqueue", "--traceparent", "x")
                .exitedWith(2)
                .err())
        .contains("--traceparent must be a W3C trace context");

    environment.put("TRACEPARENT", context(9));
    List<String> args =
        new ArrayList<>(List.of("work --queues command --pool command --max-jobs 2".split(" ")));
    args.addAll(List.of("--", "sh", "-c", "echo \"${TRACEPARENT-unset}: $SHEAF_TRACEPARENTS\""));
    try (Launched work = Launched.sheaf(directory, environment, args.toArray(String[]::new))) {
      assertThat(work.exitsWith(0).out().lines())
          .containsExactlyInAnyOrder(
              "unset: " + context(1) + " " + context(2), context(3) + ": " + context(3));
    }
  }

  @Test
  void oneHandlerSpanLinksToTheSpansOfThreeRequests() {
    InMemorySpanExporter spans = InMemorySpanExporter.create();
    OpenTelemetrySdk telemetry =
        OpenTelemetrySdk.builder()
            .setTracerProvider(
                SdkTracerProvider.builder()
                    .addSpanProcessor(SimpleSpanProcessor.create(spans))
                    .build())
            .build();
    Connection traced = sheaf.connection().tracing(Tracing.of(telemetry));
    List<SpanContext> requests = new ArrayList<>();
    try (SheafClient now = SheafClient.connect(traced);
        SheafClient later = SheafClient.connectLater(traced)) {
      for (SheafClient client : List.of(now, later, now)) {
        Span request = telemetry.getTracer("test").spanBuilder("request").startSpan();
        try (Scope unused = request.makeCurrent()) {
          client.submit(Enqueue.fromJson(item("java"))).join();
        }
        requests.add(request.getSpanContext());
      }
    }

    try (Worker unused =
        Worker.builder(traced).pool("java").queues("java").handleOthers(work -> {}).start()) {
      Sheaf.eventually().until(() -> !spans.getFinishedSpanItems().isEmpty());
    }

    assertThat(spans.getFinishedSpanItems())
        .singleElement()
        .satisfies(
            run -> {
              assertThat(run.getKind()).isEqualTo(SpanKind.CONSUMER);
              assertThat(run.getLinks())
                  .map(LinkData::getSpanContext)
                  .map(TracesIT::ids)
                  .isEqualTo(requests.stream().map(TracesIT::ids).toList());
            });
  }

  private static String ids(SpanContext span) {
    return span.getTraceId() + span.getSpanId();
  }

  private static String context(int number) {
    return "00-%032x-%016x-01".formatted(number, number);
  }

  private static List<String> contexts(int count) {
    return IntStream.rangeClosed(1, count).mapToObj(TracesIT::context).toList();
  }

  private static String item(String queue) {
    return "{\"type\":\"t\",\"queue\":\"%s\",\"payload\":[0],\"batch\":{\"limit\":10}}"
        .formatted(queue);
  }

  private static String item(String queue, String context) {
    return "{\"traceparent\":\"" + context + "\"," + item(queue).substring(1);
  }

  private static ProducerRecord<byte[], byte[]> record(String topic, String value, String header) {
    ProducerRecord<byte[], byte[]> record = SourceTopics.record(topic, 0, null, value);
    record.headers().add("traceparent", header == null ? null : header.getBytes(UTF_8));
    return record;
  }

  private static Api.Answered post(String route, String body, String header) {
    return api.send("POST", route, body.getBytes(UTF_8), Map.of("traceparent", header));
  }

  /** Waits until the queue's first job has that many items. */
  private static List<String> contextsOfBatch(String queue, int items) {
    JsonNode job =
        Sheaf.eventually()
            .until(
                () -> api.get("/jobs?queue=" + queue).is(200).at("/jobs/0"),
                first -> first.path("items").asInt() == items);
    return job.path("traceparents").valueStream().map(JsonNode::asText).toList();
  }
}
