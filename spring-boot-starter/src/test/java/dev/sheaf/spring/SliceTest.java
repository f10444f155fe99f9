package dev.sheaf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Job;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.spring.Apps.Push;
import dev.sheaf.testkit.TestSheaf;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.testing.exporter.InMemorySpanExporter;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext;

/** Its application is closed at the end, or its mapper would hold in the other tests. */
@SheafTest(
    value = SliceTest.Pushes.class,
    properties = {
      "spring.jackson.property-naming-strategy=KEBAB_CASE",
      "sheaf.outbox.enabled=true"
    })
@DirtiesContext
class SliceTest {
  private static final BatchKind<Push, String> PUSH =
      JobKind.of("push", Push.class).batch(".\"device-ids\"", String.class).limit(100);
  private static final JobKind<Integer> COUNT = JobKind.of("count", Integer.class).queue("counts");

  @Configuration(proxyBeanMethods = false)
  static class Pushes {
    @Bean
    SheafHandler push(SheafClient client) {
      return SheafHandler.of(PUSH, batch -> client.enqueue(COUNT.job(batch.values().size())));
    }

    @Bean
    SheafHandler others() {
      return SheafHandler.ofOthers(work -> {});
    }

    @Bean
    InMemorySpanExporter spans() {
      return InMemorySpanExporter.create();
    }

    @Bean
    OpenTelemetry openTelemetry(InMemorySpanExporter spans) {
      return OpenTelemetrySdk.builder()
          .setTracerProvider(
              SdkTracerProvider.builder()
                  .addSpanProcessor(SimpleSpanProcessor.create(spans))
                  .build())
          .build();
    }
  }

  @Autowired private TestSheaf sheaf;
  @Autowired private SheafClient client;
  @Autowired private SheafOutbox outbox;

  @RepeatedTest(2)
  void handlerBeansRunWhatIsEnqueuedAndEachTestStartsEmpty(@Autowired ApplicationContext context) {
    assertThat(sheaf.jobs()).isEmpty();
    client.enqueue(PUSH.job(Apps.push("a")));
    outbox.enqueue(PUSH.job(Apps.push("b")));
    assertThat(sheaf.runReady().stream().map(Job::payload).map(Object::toString))
        .containsExactly("{\"device-ids\":[\"a\",\"b\"]}", "2");
    client.enqueue(COUNT.job(0));
    assertThat(context.containsBean("sheafWorkerLifecycle")).isFalse();
    assertThat(context.containsBean("sheafOutboxRelay")).isFalse();
  }

  @Test
  void handlersSpanIsTheApplicationsAndLinksToTheEnqueue(
      @Autowired OpenTelemetry telemetry, @Autowired InMemorySpanExporter spans) {
    spans.reset();
    Span request = telemetry.getTracer("test").spanBuilder("request").startSpan();
    try (Scope unused = request.makeCurrent()) {
      outbox.enqueue(COUNT.job(1));
    }
    sheaf.runReady();
    assertThat(spans.getFinishedSpanItems())
        .singleElement()
        .satisfies(
            span ->
                assertThat(span.getLinks())
                    .extracting(link -> link.getSpanContext().getSpanId())
                    .containsExactly(request.getSpanContext().getSpanId()));
  }
}
