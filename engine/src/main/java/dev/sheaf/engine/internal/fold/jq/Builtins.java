package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.exception.JsonQueryException;

/** The allow-list of builtins written in Java. Each pays the {@link Meter} for its own work. */
final class Builtins {
  interface Builtin {
    void apply(BuiltinCall call) throws JsonQueryException;
  }

  interface Filter {
    JsonNode apply(JsonNode in) throws JsonQueryException;
  }

  private static final Set<String> IMPURE =
      Set.of(
          "now",
          "env",
          "input",
          "inputs",
          "localtime",
          "strflocaltime",
          "debug",
          "stderr",
          "halt",
          "halt_error");
  private static final Builtins ALL = new Builtins();

  private final Map<String, Builtin> table = new HashMap<>();

  private Builtins() {
    StreamBuiltins.addTo(this);
    CollectionBuiltins.addTo(this);
    TextBuiltins.addTo(this);
    NumberBuiltins.addTo(this);
    RegexBuiltins.addTo(this);
    TimeBuiltins.addTo(this);
  }

  static Set<String> signatures() {
    return Set.copyOf(ALL.table.keySet());
  }

  static Expression call(String name, List<Expression> args, JqUse use) throws JqException {
    String signature = name + "/" + args.size();
    Builtin builtin = ALL.table.get(signature);
    if (builtin != null) {
      return (scope, in, path, out, asPath) ->
          builtin.apply(new BuiltinCall(scope, args, in, path, out));
    }
    throw new JqException(
        signature
            + (IMPURE.contains(name)
                ? " is not available: " + use.purityAdvice
                : " is not defined; check the name and the number of arguments"));
  }

  void add(String signature, Builtin builtin) {
    table.put(signature, builtin);
  }

  /** A builtin without arguments and with one output. */
  void filter(String name, Filter filter) {
    add(name + "/0", call -> call.emit(filter.apply(call.in())));
  }

  /** A builtin with one output for each value of its one argument. */
  void binary(String name, Operators.Operator operator) {
    add(name + "/1", call -> call.each(0, arg -> call.emit(operator.apply(call.in(), arg))));
  }
}
