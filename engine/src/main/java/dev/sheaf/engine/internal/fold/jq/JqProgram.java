package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.List;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/**
 * A compiled jq expression over {@code $existing} and {@code $new}. Runs are deterministic and
 * bounded in time, memory and stack. Safe to share between threads.
 */
public final class JqProgram {
  private static final int MAX_SOURCE_LENGTH = 2048;
  private static final NamesInScope PAYLOADS = NamesInScope.NONE.with("$existing").with("$new");

  /** Weighed by source length, which the size of a tree follows. */
  private static final Cache<String, JqProgram> COMPILED =
      Caffeine.newBuilder()
          .maximumWeight(200_000)
          .<String, JqProgram>weigher((source, program) -> 20 + source.length())
          .executor(Runnable::run)
          .build();

  private final Expression tree;

  private JqProgram(Expression tree) {
    this.tree = tree;
  }

  /** Checks length, syntax, and that every function and variable exists. Programs are cached. */
  public static JqProgram compile(String source) throws JqException {
    int length = source.codePointCount(0, source.length());
    if (length > MAX_SOURCE_LENGTH) {
      throw new JqException("the expression has " + length + " characters; the limit is 2,048");
    }
    JqProgram program = COMPILED.getIfPresent(source);
    if (program == null) {
      MeteredTree guard = new MeteredTree(PAYLOADS, Prelude.signatures());
      try {
        program = new JqProgram(guard.guard(Syntax.parse(source)));
      } catch (StackOverflowError e) {
        throw outOfStack();
      }
      COMPILED.put(source, program);
    }
    return program;
  }

  /**
   * Gives the expression's only output, for the input null. The arguments are never changed.
   *
   * @return finite JSON, nested at most 100 deep, of at most 2,000,000 bytes beside what it leaves
   *     in place of {@code existing}. It may share parts with the arguments and with itself: copy
   *     it before changing it
   * @throws JqException on a jq error, on any other number of outputs than one, or past a limit
   */
  public JsonNode run(JsonNode existing, JsonNode contribution, JqBudget budget)
      throws JqException {
    List<JsonNode> outputs = outputs(existing, contribution, budget, 1);
    if (outputs.isEmpty()) {
      throw new JqException("the expression gave no output; it must give exactly one");
    }
    return outputs.get(0);
  }

  List<JsonNode> outputs(JsonNode existing, JsonNode contribution, JqBudget budget, int most)
      throws JqException {
    Scope scope = Prelude.newScope();
    scope.setValue("existing", existing);
    scope.setValue("new", contribution);
    List<JsonNode> outputs = new ArrayList<>();
    Meter meter = Meter.start(budget);
    try (meter) {
      try {
        tree.apply(
            scope,
            MeteredValues.NULL,
            value -> {
              if (outputs.size() == most) {
                throw new Meter.Exceeded(
                    "the expression gave more than one output; collect them with [...]");
              }
              outputs.add(JsonOutput.of(value, existing));
            });
      } catch (JsonQueryException e) {
        throw new JqException(message(e.getMessageAsJsonNode()));
      }
    } catch (Meter.Exceeded e) {
      throw new JqException(String.valueOf(e.getMessage()));
    } catch (StackOverflowError e) {
      throw outOfStack();
    }
    return outputs;
  }

  private static String message(JsonNode error) {
    String text = error.isTextual() ? error.textValue() : "";
    return text.isBlank() ? "the expression raised the error " + JsonOutput.json(error) : text;
  }

  /** The depth limits come first on a default stack; this is for a thread with far less. */
  private static JqException outOfStack() {
    return new JqException("the expression is too deep for this thread's stack");
  }
}
