package dev.sheaf.client;

import dev.sheaf.client.internal.trace.Tracer;
import io.opentelemetry.api.OpenTelemetry;

/**
 * Which OpenTelemetry a client or worker uses, if any; see {@link Connection#tracing(Tracing)}.
 * With one, an enqueue carries the context that is current when it is sent, and each run of a
 * handler is a span that links to its job's {@linkplain Job#traceparents trace contexts}.
 *
 * <p>Sheaf does not bring {@code io.opentelemetry:opentelemetry-api} along, and runs without it.
 * Only Sheaf implements this.
 */
public interface Tracing {
  /**
   * The default: the global instance if OpenTelemetry is on the class path, or else {@link #none}.
   */
  static Tracing global() {
    return Tracer.global();
  }

  /** Makes no spans, and sends only the contexts that {@link Enqueue#traceparent} was given. */
  static Tracing none() {
    return Tracer.NONE;
  }

  /**
   * Uses this instance.
   *
   * @param <T> erases to {@code Object}, so that reflection on this type needs no OpenTelemetry
   */
  @SuppressWarnings("ExtendsObject")
  static <T extends Object & OpenTelemetry> Tracing of(T openTelemetry) {
    return Tracer.using(openTelemetry);
  }

  /**
   * The enqueue with the current context, unless it has its own or there is none. A client does
   * this itself. Call it for an enqueue that is stored, or handed to another thread, to be sent
   * later.
   */
  default Enqueue withCurrentContext(Enqueue enqueue) {
    return enqueue.orTracedBy(Tracer.of(this));
  }
}
