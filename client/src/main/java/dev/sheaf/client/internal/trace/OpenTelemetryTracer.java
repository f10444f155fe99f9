package dev.sheaf.client.internal.trace;

import dev.sheaf.protocol.internal.enqueue.Traceparent;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import io.opentelemetry.api.trace.TracerProvider;
import io.opentelemetry.context.Scope;
import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows OpenTelemetry's conventions for messaging. A job may come from many traces and a span has
 * one parent, so a run's span starts a trace of its own, and links to them.
 */
final class OpenTelemetryTracer extends Tracer {
  private static final String SCOPE = "dev.sheaf";
  private static final String OPERATION = "process";

  /**
   * Before that method came, asking for the global instance kept any from being registered later.
   */
  private static final boolean CAN_PEEK =
      Arrays.stream(GlobalOpenTelemetry.class.getMethods())
          .anyMatch(method -> method.getName().equals("getOrNoop"));

  private final Supplier<OpenTelemetry> instance;

  private OpenTelemetryTracer(Supplier<OpenTelemetry> instance) {
    this.instance = instance;
  }

  /**
   * Asks at each run, since an application may register its instance after it has started a worker.
   */
  static Tracer ofGlobal() {
    return new OpenTelemetryTracer(
        () -> CAN_PEEK ? GlobalOpenTelemetry.getOrNoop() : GlobalOpenTelemetry.get());
  }

  static Tracer ofInstance(Object openTelemetry) {
    OpenTelemetry given = (OpenTelemetry) openTelemetry;
    return new OpenTelemetryTracer(() -> given);
  }

  @Override
  public @Nullable String currentContext() {
    SpanContext context = Span.current().getSpanContext();
    return context.isValid()
        ? "00-"
            + context.getTraceId()
            + "-"
            + context.getSpanId()
            + "-"
            + context.getTraceFlags().asHex()
        : null;
  }

  @Override
  public Outcome process(JobView job, String pool, Run run) {
    TracerProvider provider = instance.get().getTracerProvider();
    if (provider.equals(TracerProvider.noop())) {
      return super.process(job, pool, run);
    }
    Span span = describe(provider, job, pool).startSpan();
    try (Scope unused = span.makeCurrent()) {
      Outcome outcome = run.run(span::recordException);
      span.setAttribute("messaging.sheaf.outcome", outcome.kind().name().toLowerCase(Locale.ROOT));
      Failure failure = outcome.failure();
      if (failure != null) {
        fail(span, failure.errorType(), failure.message());
      }
      return outcome;
    } catch (RuntimeException | Error e) {
      span.recordException(e);
      fail(span, e.getClass().getName(), "");
      throw e;
    } finally {
      span.end();
    }
  }

  private static SpanBuilder describe(TracerProvider provider, JobView job, String pool) {
    String queue = job.policy().queue();
    SpanBuilder span =
        provider
            .get(SCOPE)
            .spanBuilder(OPERATION + " " + queue)
            .setNoParent()
            .setSpanKind(SpanKind.CONSUMER)
            .setAttribute("messaging.system", "sheaf")
            .setAttribute("messaging.operation.name", OPERATION)
            .setAttribute("messaging.operation.type", OPERATION)
            .setAttribute("messaging.destination.name", queue)
            .setAttribute("messaging.consumer.group.name", pool)
            .setAttribute("messaging.sheaf.job.id", job.id().toString())
            .setAttribute("messaging.sheaf.job.type", job.policy().type())
            .setAttribute("messaging.sheaf.job.attempt", job.attempts() + 1L);
    if (job.policy().batch() != null) {
      span.setAttribute("messaging.batch.message_count", job.items());
    } else {
      span.setAttribute("messaging.message.id", job.id().toString());
    }
    for (Traceparent context : job.traces().list()) {
      span.addLink(
          SpanContext.createFromRemoteParent(
              context.traceId(),
              context.spanId(),
              TraceFlags.fromByte(context.flags()),
              TraceState.getDefault()));
    }
    return span;
  }

  private static void fail(Span span, @Nullable String type, String message) {
    span.setAttribute("error.type", Objects.requireNonNullElse(type, "_OTHER"));
    span.setStatus(StatusCode.ERROR, message);
  }
}
