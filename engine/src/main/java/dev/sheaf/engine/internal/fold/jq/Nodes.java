package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.jspecify.annotations.Nullable;

/** Stand-ins for those of jackson-jq's nodes that do unbounded work or that differ from jq. */
final class Nodes {
  private Nodes() {}

  static Expression constant(JsonNode value) {
    return (scope, in, path, out, asPath) -> out.emit(value, null);
  }

  static Expression negation(Expression operand) {
    return (scope, in, path, out, asPath) ->
        operand.apply(scope, in, value -> out.emit(Numbers.negate(value), null));
  }

  static Expression binary(Operators.Operator operator, Expression left, Expression right) {
    return (scope, in, path, out, asPath) ->
        right.apply(
            scope, in, b -> left.apply(scope, in, a -> out.emit(operator.apply(a, b), null)));
  }

  /** {@code target = source}, or {@code target += source} and its like. */
  static Expression assignment(Operators.Operator combine, Expression target, Expression source) {
    return (scope, in, path, out, asPath) ->
        source.apply(
            scope,
            in,
            value -> {
              Edit edit = new Edit(in);
              Access.paths(
                  target, scope, in, keys -> edit.set(keys, combine.apply(edit.get(keys), value)));
              out.emit(edit.result(), null);
            });
  }

  /** {@code target |= change}. A path for which the change gives nothing is deleted. */
  static Expression update(Expression target, Expression change) {
    return (scope, in, path, out, asPath) -> {
      Edit edit = new Edit(in);
      List<JsonNode> deleted = new ArrayList<>();
      Access.paths(
          target,
          scope,
          in,
          keys -> {
            JsonNode value = EarlyExit.first(change, scope, edit.get(keys));
            if (value == null) {
              deleted.add(keys);
            } else {
              edit.set(keys, value);
            }
          });
      out.emit(Deletion.apply(edit.result(), deleted), null);
    };
  }

  static Expression index(Expression target, Expression key, boolean optional) {
    return (scope, in, path, out, asPath) ->
        key.apply(
            scope, in, name -> index(target, name, optional).apply(scope, in, path, out, false));
  }

  static Expression index(Expression target, JsonNode key, boolean optional) {
    return (scope, in, path, out, asPath) ->
        target.apply(
            scope,
            in,
            path,
            (value, at) -> {
              if (!optional || Access.fits(value, key)) {
                out.emit(Access.get(value, key), Access.extend(at, key));
              }
            },
            false);
  }

  static Expression iteration(Expression target, boolean optional) {
    return (scope, in, path, out, asPath) ->
        target.apply(
            scope,
            in,
            path,
            (value, at) -> {
              if (!optional && !value.isContainerNode()) {
                throw new JqError("Cannot iterate over " + JqError.describe(value));
              }
              Access.children(value, at, out);
            },
            false);
  }

  /** Refuses a key that is no string here: jackson-jq would print all of it in its message. */
  static Expression objectKey(Expression key) {
    return (scope, in, path, out, asPath) ->
        key.apply(
            scope,
            in,
            name -> {
              Meter.charge(MeteredValues.key(name).length() / 4);
              out.emit(name, null);
            });
  }

  /** Catches the body's own errors, but not those of whatever takes its outputs. */
  static Expression attempt(Expression body, @Nullable Expression handler) {
    return (scope, in, path, out, asPath) -> {
      Meter meter = Meter.current();
      int depth = meter.depth();
      boolean[] handingOn = {false};
      try {
        body.apply(
            scope,
            in,
            path,
            (value, at) -> {
              handingOn[0] = true;
              out.emit(value, at);
              handingOn[0] = false;
            },
            false);
      } catch (JsonQueryException e) {
        if (handingOn[0]) {
          throw e;
        }
        meter.caught(e, depth);
        if (handler != null) {
          handler.apply(scope, e.getMessageAsJsonNode(), null, out, false);
        }
      }
    };
  }

  /** Binds {@code breakName} to a function that leaves the body. */
  static Expression label(String breakName, Expression body) {
    return (scope, in, path, out, asPath) ->
        EarlyExit.taken(
            exit -> {
              Scope inner = Scope.newChildScope(scope);
              inner.addFunction(
                  breakName,
                  0,
                  (caller, args, value, at, output, version) -> {
                    throw exit;
                  });
              body.apply(inner, in, path, out, false);
            });
  }

  /** jackson-jq would add the function to the surrounding scope, where it outlives its reach. */
  static Expression definition(Expression definition, Expression rest) {
    return (scope, in, path, out, asPath) -> {
      Scope inner = Scope.newChildScope(scope);
      definition.apply(inner, in, null, out, false);
      rest.apply(inner, in, path, out, false);
    };
  }

  /** A path could grow without limit from one turn of a loop to the next. */
  static Expression withoutPath(Expression loop) {
    return (scope, in, path, out, asPath) -> loop.apply(scope, in, null, out, false);
  }
}
