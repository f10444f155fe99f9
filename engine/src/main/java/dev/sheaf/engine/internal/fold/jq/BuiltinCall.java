package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import java.util.List;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Output;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.Path;
import org.jspecify.annotations.Nullable;

/** One call of a builtin: its unevaluated arguments, its input, and where its outputs go. */
record BuiltinCall(
    Scope scope, List<Expression> args, JsonNode in, @Nullable Path path, PathOutput out) {
  void emit(JsonNode value) throws JsonQueryException {
    out.emit(value, null);
  }

  /** Evaluates an argument on the call's input. */
  void each(int arg, Output consumer) throws JsonQueryException {
    each(arg, in, consumer);
  }

  void each(int arg, JsonNode input, Output consumer) throws JsonQueryException {
    args.get(arg).apply(scope, input, consumer);
  }

  /** Evaluates an argument on the call's input, following paths. */
  void eachWithPath(int arg, PathOutput consumer) throws JsonQueryException {
    args.get(arg).apply(scope, in, path, consumer, false);
  }

  ArrayNode collect(int arg, JsonNode input) throws JsonQueryException {
    ArrayNode outputs = MeteredValues.array(1);
    each(arg, input, outputs::add);
    return outputs;
  }
}
