package dev.sheaf.cli.internal.flags;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Traceparent;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The trace context for the enqueues that have none. */
public final class TraceFlag {
  /** How OpenTelemetry hands a context to a process. Like a header, it is ignored if malformed. */
  public static final String VARIABLE = "TRACEPARENT";

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--traceparent",
      paramLabel = "CONTEXT",
      description =
          "The W3C trace context of each enqueue that has none. Default: the variable "
              + VARIABLE
              + ".")
  @Nullable String context;

  /** Checks the flag, and gives what adds the context to an enqueue. */
  public UnaryOperator<JsonNode> filler() {
    String given = context;
    Traceparent chosen =
        given == null
            ? Traceparent.ofHeader(System.getenv(VARIABLE))
            : FlagValues.checked(command, () -> Traceparent.parse("--traceparent", given));
    return chosen == null ? UnaryOperator.identity() : chosen::fill;
  }
}
