package dev.sheaf.engine.internal.fold.jq;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.json.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.jspecify.annotations.Nullable;

/**
 * Counts the work and the depth of the run on this thread. Work is paid for before it is done, in
 * ticks: a tick stands for a few nanoseconds and at most a few bytes, so one count bounds both time
 * and memory, and gives the same answer on every machine.
 *
 * <p>The meter is bound to the thread because jackson-jq's nodes pass no context of the caller's.
 */
final class Meter implements AutoCloseable {
  /** Ticks in a step. */
  static final int STEP = 16;

  /** Ticks for an exception that a library made with a stack trace. */
  static final int TRACE = 500 * STEP;

  /** Evaluation depth: few enough frames to fit well within a default thread stack. */
  static final int MAX_DEPTH = 640;

  /** The deepest value or path that a run may look into. */
  static final int MAX_NESTING = 2 * Json.MAX_NESTING;

  private static final ThreadLocal<@Nullable Meter> CURRENT = new ThreadLocal<>();

  /** Ends the run. It is not a {@code JsonQueryException}, so jq's {@code try} cannot catch it. */
  static final class Exceeded extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Exceeded(String message) {
      super(message, null, false, false);
    }
  }

  private final JqBudget budget;
  private final long steps;
  private long ticksLeft;
  private int depth;
  private @Nullable Map<List<String>, MeteredRegex> regexes;

  private Meter(JqBudget budget) {
    this.budget = budget;
    steps = Math.min(JqBudget.STEPS_PER_RUN, budget.remaining());
    ticksLeft = steps * STEP;
  }

  static Meter start(JqBudget budget) {
    Meter meter = new Meter(budget);
    CURRENT.set(meter);
    return meter;
  }

  static Meter current() {
    return requireNonNull(CURRENT.get());
  }

  static void charge(long ticks) {
    current().spend(ticks);
  }

  /** Pays for reading text. */
  static void scan(String text) {
    charge(1 + text.length() / 4);
  }

  static void checkNesting(int levels) {
    if (levels > MAX_NESTING) {
      throw new Exceeded("a value or path is nested more than " + MAX_NESTING + " deep");
    }
  }

  void spend(long ticks) {
    if (ticks > ticksLeft) {
      ticksLeft = 0;
      throw new Exceeded(
          steps == JqBudget.STEPS_PER_RUN
              ? "the expression needs more than the 500,000 steps that one run may take"
              : "the expression needs more than the " + steps + " steps left in the shared budget");
    }
    ticksLeft -= ticks;
  }

  void enter(int weight, int levels) {
    spend(weight * (STEP / 2L));
    depth += levels;
    if (depth > MAX_DEPTH) {
      throw new Exceeded("the expression recurses too deeply; loop with reduce");
    }
  }

  void leave(int levels) {
    depth -= levels;
  }

  /** The regular expressions that this run has paid to compile, by their source and flags. */
  Map<List<String>, MeteredRegex> regexes() {
    if (regexes == null) {
      regexes = new HashMap<>();
    }
    return regexes;
  }

  int depth() {
    return depth;
  }

  /**
   * Whoever catches an exception calls this. The JVM unwinds frames slowly, so each is paid for.
   */
  void unwindTo(int outerDepth) {
    spend(5L * STEP * (1 + depth - outerDepth));
    depth = outerDepth;
  }

  /** As {@link #unwindTo}; jackson-jq's own errors also took a stack trace. */
  void caught(JsonQueryException error, int outerDepth) {
    spend(error instanceof JqError ? 0 : TRACE);
    unwindTo(outerDepth);
  }

  @Override
  public void close() {
    CURRENT.set(null); // To remove the entry and make it again would cost more than a short run.
    budget.spend(steps - ticksLeft / STEP);
  }
}
