package dev.sheaf.testkit;

import static io.opentelemetry.api.common.AttributeKey.longKey;
import static io.opentelemetry.api.common.AttributeKey.stringKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Enqueue;
import dev.sheaf.client.InvalidEnqueueException;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.Tracing;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.ReflectionSupport;

class TracingTest {
  private static final String OWN = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

  record Push(List<String> ids) {}

  private static final BatchKind<Push, String> PUSH =
      JobKind.of("push", Push.class).queue("io").batch(".ids", String.class).limit(100);
  private static final JobKind<String> MAIL = JobKind.of("mail", String.class);

  private final InMemorySpanExporter spans = InMemorySpanExporter.create();
  private final OpenTelemetry telemetry =
      OpenTelemetrySdk.builder()
          .setTracerProvider(
              SdkTracerProvider.builder()
                  .addSpanProcessor(SimpleSpanProcessor.create(spans))
                  .build())
          .build();
  private final TestSheaf sheaf = TestSheaf.create().tracing(Tracing.of(telemetry));

  @Test
  void oneHandlerSpanLinksToThreeRequests() {
    List<SpanContext> current = new ArrayList<>();
    sheaf.handle(PUSH, batch -> current.add(Span.current().getSpanContext()));
    List<String> requests = List.of(request(push("a")), request(push("b")), request(push("c")));

    sheaf.runReady();

    SpanData run = onlyRun();
    assertThat(run.getLinks()).map(link -> text(link.getSpanContext())).isEqualTo(requests);
    assertThat(current).containsExactly(run.getSpanContext());
    assertThat(run.getName()).isEqualTo("process io");
    assertThat(run.getParentSpanContext().isValid()).isFalse();
    assertThat(run.getStatus().getStatusCode()).isEqualTo(StatusCode.UNSET);
    assertThat(run.getAttributes().asMap())
        .containsEntry(stringKey("messaging.system"), "sheaf")
        .containsEntry(stringKey("messaging.operation.type"), "process")
        .containsEntry(stringKey("messaging.destination.name"), "io")
        .containsEntry(longKey("messaging.batch.message_count"), 3L)
        .doesNotContainKey(stringKey("error.type"));
  }

  @Test
  void failureIsOnTheSpan() {
    sheaf.handle(
        MAIL,
        work -> {
          throw new IllegalStateException("no route");
        });
    String id = sheaf.client().submit(MAIL.job("x")).join().id();

    sheaf.runNext();

    SpanData run = onlyRun();
    assertThat(run.getStatus().getStatusCode()).isEqualTo(StatusCode.ERROR);
    assertThat(run.getEvents())
        .singleElement()
        .matches(event -> event.getName().equals("exception"));
    assertThat(run.getAttributes().asMap())
        .containsEntry(stringKey("error.type"), "java.lang.IllegalStateException")
        .containsEntry(stringKey("messaging.message.id"), id)
        .doesNotContainKey(longKey("messaging.batch.message_count"));
  }

  @Test
  void whatAHandlerEnqueuesCarriesItsSpan() {
    sheaf.handle(MAIL, work -> sheaf.client().enqueue(push("a")));
    sheaf.client().enqueue(MAIL.job("x"));

    sheaf.runReady();

    assertThat(sheaf.jobs().get(0).traceparents())
        .containsExactly(text(onlyRun().getSpanContext()));
  }

  @Test
  void ownContextWinsAndAMalformedOneIsRefused() {
    request(push("a").traceparent(OWN));

    assertThat(sheaf.jobs().get(0).traceparents()).containsExactly(OWN);
    assertThatThrownBy(() -> push("a").traceparent("abc"))
        .isInstanceOf(InvalidEnqueueException.class)
        .hasMessageStartingWith("traceparent must be");
  }

  @Test
  void everyPartOfALongListAndALargePayloadCarryIt() {
    String large = "x".repeat(950_000);
    String half = "y".repeat(500_000);
    String context = request(PUSH.job(new Push(List.of(half, large, half))));
    List<List<String>> seen = new ArrayList<>();

    sheaf.handle(PUSH, batch -> seen.add(batch.job().traceparents())).runReady();

    assertThat(seen).hasSize(3).containsOnly(List.of(context));
  }

  @Test
  void noneCarriesNothingAndMakesNoSpan() {
    sheaf.tracing(Tracing.none()).handle(PUSH, batch -> {});
    request(push("a"));

    assertThat(sheaf.runReady().get(0).traceparents()).isEmpty();
    assertThat(spans.getFinishedSpanItems()).noneMatch(span -> span.getKind() == SpanKind.CONSUMER);
  }

  @Test
  void globalInstanceIsTheDefaultAndMayBeRegisteredLate() {
    GlobalOpenTelemetry.resetForTest();
    TestSheaf plain = TestSheaf.create().handle(MAIL, work -> {});
    // In an older OpenTelemetry, the first use of the global instance settles it.
    if (ReflectionSupport.findMethod(GlobalOpenTelemetry.class, "getOrNoop").isPresent()) {
      plain.client().enqueue(MAIL.job("before"));
      plain.runReady();
    }
    GlobalOpenTelemetry.set(telemetry);
    try {
      plain.client().enqueue(MAIL.job("after").traceparent(OWN));
      plain.runReady();
    } finally {
      GlobalOpenTelemetry.resetForTest();
    }

    assertThat(onlyRun().getLinks()).map(link -> text(link.getSpanContext())).containsExactly(OWN);
  }

  private static Enqueue push(String id) {
    return PUSH.job(new Push(List.of(id)));
  }

  /** Enqueues within a new span, and gives its context. */
  private String request(Enqueue enqueue) {
    Span span = telemetry.getTracer("test").spanBuilder("request").startSpan();
    try (Scope unused = span.makeCurrent()) {
      sheaf.client().enqueue(enqueue).join();
    }
    span.end();
    return text(span.getSpanContext());
  }

  private SpanData onlyRun() {
    List<SpanData> runs =
        spans.getFinishedSpanItems().stream()
            .filter(span -> span.getKind() == SpanKind.CONSUMER)
            .toList();
    assertThat(runs).hasSize(1);
    return runs.get(0);
  }

  private static String text(SpanContext span) {
    return "00-" + span.getTraceId() + "-" + span.getSpanId() + "-" + span.getTraceFlags().asHex();
  }
}
