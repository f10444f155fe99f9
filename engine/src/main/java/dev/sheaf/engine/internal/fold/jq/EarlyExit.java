package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.jspecify.annotations.Nullable;

/** Leaves a generator early, as jq's {@code break} does. jq's {@code try} does not catch it. */
final class EarlyExit extends RuntimeException {
  private static final long serialVersionUID = 1L;

  interface Body {
    void run(EarlyExit exit) throws JsonQueryException;
  }

  private EarlyExit() {
    super(null, null, false, false);
  }

  /** Runs the body until it ends or throws the exit that it was given; true if it threw. */
  @SuppressWarnings("ReferenceEquality") // An exit is known by its identity.
  static boolean taken(Body body) throws JsonQueryException {
    Meter meter = Meter.current();
    int depth = meter.depth();
    EarlyExit exit = new EarlyExit();
    try {
      body.run(exit);
      return false;
    } catch (EarlyExit thrown) {
      if (thrown != exit) {
        throw thrown;
      }
      meter.unwindTo(depth);
      return true;
    }
  }

  /**
   * The first output; null if there is none. The source is stopped only at a second output, since
   * leaving early costs far more than letting the usual single output finish.
   */
  static @Nullable JsonNode first(Expression source, Scope scope, JsonNode in)
      throws JsonQueryException {
    List<JsonNode> found = new ArrayList<>(1);
    Meter meter = Meter.current();
    int depth = meter.depth();
    try {
      taken(
          exit ->
              source.apply(
                  scope,
                  in,
                  value -> {
                    if (!found.isEmpty()) {
                      throw exit;
                    }
                    found.add(value);
                  }));
    } catch (JsonQueryException e) {
      if (found.isEmpty()) {
        throw e;
      }
      // jq would have stopped before it met this error.
      meter.caught(e, depth);
    }
    return found.isEmpty() ? null : found.get(0);
  }
}
