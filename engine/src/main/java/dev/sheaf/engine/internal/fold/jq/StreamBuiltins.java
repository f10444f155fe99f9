package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.Path;
import org.jspecify.annotations.Nullable;

/** Builtins that make, choose or stop outputs, and those that work on paths. */
final class StreamBuiltins {
  private record Pending(JsonNode value, @Nullable Path path) {}

  private StreamBuiltins() {}

  static void addTo(Builtins table) {
    table.add("empty/0", call -> {});
    table.filter(
        "error",
        in -> {
          throw new JqError(in);
        });
    table.filter("not", in -> BooleanNode.valueOf(!MeteredValues.isTrue(in)));
    table.filter("type", in -> TextNode.valueOf(MeteredValues.type(in)));
    table.add("select/1", StreamBuiltins::select);
    table.add("recurse/1", StreamBuiltins::recurse);
    table.add("recurse/0", call -> Access.descend(call.in(), call.path(), call.out()));
    table.add(
        "range/3",
        call ->
            call.each(
                0, from -> call.each(1, to -> call.each(2, by -> range(call, from, to, by)))));
    table.add("limit/2", call -> call.each(0, count -> limit(call, 1, Numbers.toDouble(count))));
    table.add("first/1", call -> limit(call, 0, 1));
    table.add("last/1", StreamBuiltins::last);
    table.add("any/2", call -> call.emit(BooleanNode.valueOf(finds(call, true))));
    table.add("all/2", call -> call.emit(BooleanNode.valueOf(!finds(call, false))));
    table.add(
        "path/1", call -> Access.paths(call.args().get(0), call.scope(), call.in(), call::emit));
    table.add("getpath/1", call -> call.each(0, keys -> getPath(call, keys)));
    table.add(
        "setpath/2",
        call ->
            call.each(
                1,
                value ->
                    call.each(
                        0, keys -> call.emit(new Edit(call.in()).set(keys, value).result()))));
    table.binary(
        "delpaths", (in, paths) -> Deletion.apply(in, MeteredValues.list(paths, "delpaths")));
  }

  private static void select(BuiltinCall call) throws JsonQueryException {
    call.each(
        0,
        keep -> {
          if (MeteredValues.isTrue(keep)) {
            call.out().emit(call.in(), call.path());
          }
        });
  }

  /** Keeps its place in a list, not on the stack, so that loops built on it may run long. */
  private static void recurse(BuiltinCall call) throws JsonQueryException {
    List<Pending> pending = new ArrayList<>();
    pending.add(new Pending(call.in(), call.path()));
    while (!pending.isEmpty()) {
      Pending next = pending.remove(pending.size() - 1);
      checkLength(next.path());
      call.out().emit(next.value(), next.path());
      int waiting = pending.size();
      call.args()
          .get(0)
          .apply(
              call.scope(),
              next.value(),
              next.path(),
              (value, path) -> pending.add(new Pending(value, path)),
              false);
      Collections.reverse(pending.subList(waiting, pending.size()));
    }
  }

  private static void checkLength(@Nullable Path path) throws JsonQueryException {
    if (path != null) {
      Access.keys(path);
    }
  }

  private static void range(BuiltinCall call, JsonNode from, JsonNode to, JsonNode by)
      throws JsonQueryException {
    if (!from.isNumber() || !to.isNumber()) {
      throw new JqError("Range bounds must be numeric");
    }
    int direction = (int) Math.signum(Numbers.toDouble(by));
    MeteredOrder order = new MeteredOrder();
    for (JsonNode at = from;
        Integer.signum(order.compare(at, to)) * direction < 0;
        at = Numbers.add(at, by)) {
      call.emit(at);
    }
  }

  private static void limit(BuiltinCall call, int arg, double count) throws JsonQueryException {
    if (count < 0) {
      throw new JqError("limit doesn't support negative count");
    }
    if (count > 0) {
      long[] given = {0};
      EarlyExit.taken(
          exit ->
              call.eachWithPath(
                  arg,
                  (value, path) -> {
                    call.out().emit(value, path);
                    given[0]++;
                    if ((double) given[0] >= count) {
                      throw exit;
                    }
                  }));
    }
  }

  private static void last(BuiltinCall call) throws JsonQueryException {
    JsonNode[] last = new JsonNode[1];
    call.each(0, value -> last[0] = value);
    if (last[0] != null) {
      call.emit(last[0]);
    }
  }

  private static boolean finds(BuiltinCall call, boolean wanted) throws JsonQueryException {
    return EarlyExit.taken(
        exit ->
            call.each(
                0,
                item ->
                    call.each(
                        1,
                        item,
                        verdict -> {
                          if (MeteredValues.isTrue(verdict) == wanted) {
                            throw exit;
                          }
                        })));
  }

  private static void getPath(BuiltinCall call, JsonNode keys) throws JsonQueryException {
    JsonNode value = Access.getPath(call.in(), keys);
    Path path = call.path();
    for (JsonNode key : keys) {
      path = Access.extend(path, key);
    }
    checkLength(path);
    call.out().emit(value, path);
  }
}
