package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.Map;
import java.util.Optional;

/** A jq expression that asks something of a payload. */
public final class JqFilter {
  private final JqProgram program;

  private JqFilter(JqProgram program) {
    this.program = program;
  }

  /** Throws a {@link Refusal} of the field {@code filter}. */
  public static JqFilter compile(String source) {
    try {
      return new JqFilter(JqProgram.compile(source, JqUse.FILTER));
    } catch (JqException e) {
      throw Refusal.of("filter", "is not valid jq: " + e.getMessage());
    }
  }

  /** Whether any output is neither null nor false, as in {@code select}. Empty if the run fails. */
  public Optional<Boolean> test(JsonNode payload, JqBudget budget) {
    try {
      return Optional.of(
          program.outputs(payload, Map.of(), budget, Integer.MAX_VALUE).stream()
              .anyMatch(value -> value.isBoolean() ? value.booleanValue() : !value.isNull()));
    } catch (JqException e) {
      return Optional.empty();
    }
  }
}
