package dev.sheaf.client.internal.trace;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.Tracing;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What is behind a {@link Tracing}. This class itself traces nothing. Only its subclass names
 * OpenTelemetry's types, and is loaded only if they are there.
 */
public class Tracer implements Tracing {
  public static final Tracer NONE = new Tracer();

  private static final boolean AVAILABLE =
      isPresent("io.opentelemetry.api.OpenTelemetry")
          && isPresent("io.opentelemetry.context.Context");

  /** One run of a job. It shows {@code witness} what the handler throws. */
  public interface Run {
    Outcome run(Consumer<Throwable> witness);
  }

  Tracer() {}

  public static Tracer global() {
    return AVAILABLE ? OpenTelemetryTracer.ofGlobal() : NONE;
  }

  public static Tracer using(Object openTelemetry) {
    return OpenTelemetryTracer.ofInstance(requireNonNull(openTelemetry));
  }

  public static Tracer of(Tracing tracing) {
    if (tracing instanceof Tracer tracer) {
      return tracer;
    }
    throw new IllegalArgumentException(
        "a Tracing must come from global(), none() or of(), not be " + tracing);
  }

  /** The calling thread's context as a {@code traceparent}, if it has one. */
  public @Nullable String currentContext() {
    return null;
  }

  /** Runs a job of this pool's within its span. */
  public Outcome process(JobView job, String pool, Run run) {
    return run.run(thrown -> {});
  }

  private static boolean isPresent(String className) {
    try {
      Class.forName(className, false, Tracer.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException | LinkageError absent) {
      return false;
    }
  }
}
