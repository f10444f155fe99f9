package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.Path;
import org.jspecify.annotations.Nullable;

/**
 * Charges for entering a node and for each of its outputs. An output is handed on by a call, so it
 * deepens the stack just as entering does.
 *
 * @param weight the node's own work, in multiples of the simplest node's
 * @param levels the node's own stack, likewise
 */
record Metered(Expression node, int weight, int levels) implements Expression {
  Metered(Expression node, int weight) {
    this(node, weight, 1);
  }

  @Override
  public void apply(Scope scope, JsonNode in, @Nullable Path path, PathOutput out, boolean asPath)
      throws JsonQueryException {
    Meter meter = Meter.current();
    meter.enter(weight, levels);
    node.apply(
        scope,
        in,
        path,
        (value, at) -> {
          meter.enter(weight, levels);
          out.emit(value, at);
          meter.leave(levels);
        },
        asPath);
    meter.leave(levels);
  }
}
