package dev.sheaf.cli.internal.topics;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.streamapp.internal.topics.AccessPlan;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import dev.sheaf.streamapp.internal.topics.TopicSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Formats the topics and ACLs that the service needs, for people and for scripts. */
record PlanText(TopicPlan plan, int replicas, AccessPlan access) {
  List<String> lines() {
    TextTable topics = new TextTable("TOPIC", ">PARTITIONS", ">REPLICAS", "SETTINGS");
    for (TopicSpec spec : plan.topics()) {
      String settings =
          spec.settings(replicas).entrySet().stream()
              .map(Object::toString)
              .collect(Collectors.joining(","));
      topics.add(
          spec.name(), String.valueOf(spec.partitions()), String.valueOf(replicas), settings);
    }
    TextTable rights = new TextTable("ROLE", "RESOURCE", "NAME", "PATTERN", "OPERATIONS");
    roles()
        .forEach(
            (role, granted) ->
                granted.forEach(
                    right ->
                        rights.add(
                            role,
                            right.type(),
                            right.name(),
                            pattern(right),
                            String.join(",", right.operations()))));
    return Stream.of(topics.lines(), List.of(""), rights.lines()).flatMap(List::stream).toList();
  }

  ObjectNode json() {
    ObjectNode json = Json.object();
    ArrayNode topics = json.putArray("topics");
    for (TopicSpec spec : plan.topics()) {
      ObjectNode topic =
          topics
              .addObject()
              .put("name", spec.name())
              .put("partitions", spec.partitions())
              .put("replication_factor", replicas);
      spec.settings(replicas).forEach(topic.putObject("settings")::put);
    }
    ArrayNode acls = json.putArray("acls");
    roles()
        .forEach(
            (role, granted) -> {
              for (AccessPlan.Right right : granted) {
                ObjectNode acl =
                    acls.addObject()
                        .put("role", role)
                        .put("resource", right.type())
                        .put("name", right.name())
                        .put("pattern", pattern(right));
                right.operations().forEach(acl.putArray("operations")::add);
              }
            });
    return json;
  }

  private Map<String, List<AccessPlan.Right>> roles() {
    return access.roles(
        plan.pools().stream().filter(pool -> !pool.equals(Topics.HTTP_POOL)).toList());
  }

  private static String pattern(AccessPlan.Right right) {
    return right.prefixed() ? "prefixed" : "literal";
  }
}
