package dev.sheaf.engine.internal.fold.jq;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import net.thisptr.jackson.jq.Expression;
import net.thisptr.jackson.jq.PathOutput;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import net.thisptr.jackson.jq.path.Path;
import org.jspecify.annotations.Nullable;

/**
 * Builds an object of many members, as the row of a wide table is. jackson-jq runs each member from
 * within the one before, and so runs out of depth. This runs them one after another, and then gives
 * each combination of their outputs, in jq's order.
 */
record WideObject(List<Member> members) implements Expression {
  /** The most members for which jackson-jq's way, which is lazy as jq's is, leaves enough depth. */
  static final int NARROW = 16;

  record Member(Expression key, Expression value) {}

  @Override
  public void apply(Scope scope, JsonNode in, @Nullable Path path, PathOutput out, boolean asPath)
      throws JsonQueryException {
    List<List<Map.Entry<String, JsonNode>>> choices = new ArrayList<>(members.size());
    for (Member member : members) {
      List<Map.Entry<String, JsonNode>> outputs = new ArrayList<>(1);
      member
          .key()
          .apply(
              scope,
              in,
              key -> {
                String name = MeteredValues.key(key);
                member.value().apply(scope, in, value -> outputs.add(Map.entry(name, value)));
              });
      if (outputs.isEmpty()) {
        return;
      }
      choices.add(outputs);
    }
    int[] chosen = new int[choices.size()];
    int turning;
    do {
      ObjectNode object = MeteredValues.object();
      for (int i = 0; i < chosen.length; i++) {
        Map.Entry<String, JsonNode> member = choices.get(i).get(chosen[i]);
        MeteredValues.put(object, member.getKey(), member.getValue());
      }
      out.emit(object, null);
      turning = chosen.length - 1;
      while (turning >= 0 && ++chosen[turning] == choices.get(turning).size()) {
        chosen[turning--] = 0;
      }
    } while (turning >= 0);
  }
}
