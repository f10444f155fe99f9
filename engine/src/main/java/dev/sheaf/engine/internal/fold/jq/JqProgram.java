package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.jspecify.annotations.Nullable;

/**
 * A compiled jq expression. Runs are deterministic and bounded in time, memory and stack. Safe to
 * share between threads.
 */
public final class JqProgram {
  private record Written(String source, JqUse use) {}

  /** Weighed by source length, which the size of a tree follows. */
  private static final Cache<Written, JqProgram> COMPILED =
      Caffeine.newBuilder()
          .maximumWeight(200_000)
          .<Written, JqProgram>weigher((written, program) -> 20 + written.source().length())
          .executor(Runnable::run)
          .build();

  private final Expression tree;
  private final Set<String> variablesRead;

  private JqProgram(Expression tree, Set<String> variablesRead) {
    this.tree = tree;
    this.variablesRead = Set.copyOf(variablesRead);
  }

  /** Compiles an expression of a custom fold. */
  public static JqProgram compile(String source) throws JqException {
    return compile(source, JqUse.FOLD);
  }

  /** Checks length, syntax, and that every function and variable exists. Programs are cached. */
  public static JqProgram compile(String source, JqUse use) throws JqException {
    int length = source.codePointCount(0, source.length());
    if (length > use.maxLength) {
      throw new JqException(
          String.format(
              Locale.ROOT,
              "the expression has %d characters; the limit is %,d",
              length,
              use.maxLength));
    }
    Written written = new Written(source, use);
    JqProgram program = COMPILED.getIfPresent(written);
    if (program == null) {
      MeteredTree.Whole whole = new MeteredTree.Whole(use, Prelude.signatures(), new HashSet<>());
      NamesInScope names =
          NamesInScope.NONE.withAll(use.variables.stream().map(name -> "$" + name).toList());
      try {
        Expression tree = new MeteredTree(names, whole).guard(Syntax.parse(source));
        program = new JqProgram(tree, whole.variablesRead());
      } catch (StackOverflowError e) {
        throw outOfStack();
      }
      COMPILED.put(written, program);
    }
    return program;
  }

  /** False if no run can read this variable, named without its $, so that it need not be bound. */
  public boolean reads(String variable) {
    return variablesRead.contains(variable);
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
    return outputs(scope, MeteredValues.NULL, existing, budget, most);
  }

  /**
   * Gives all outputs for an input, each as {@link #run} would. The arguments are never changed.
   *
   * @param variables by name without the $; at least those that it {@link #reads}
   * @throws JqException on a jq error, on more than {@code most} outputs, or past a limit
   */
  public List<JsonNode> outputs(
      JsonNode input, Map<String, JsonNode> variables, JqBudget budget, int most)
      throws JqException {
    Scope scope = Prelude.newScope();
    variables.forEach(scope::setValue);
    return outputs(scope, input, null, budget, most);
  }

  private List<JsonNode> outputs(
      Scope scope, JsonNode input, @Nullable JsonNode before, JqBudget budget, int most)
      throws JqException {
    List<JsonNode> outputs = new ArrayList<>();
    Meter meter = Meter.start(budget);
    try (meter) {
      try {
        tree.apply(
            scope,
            input,
            value -> {
              if (outputs.size() == most) {
                throw new Meter.Exceeded(
                    most == 1
                        ? "the expression gave more than one output; collect them with [...]"
                        : "the expression gave more than " + most + " outputs");
              }
              outputs.add(JsonOutput.of(value, before));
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
