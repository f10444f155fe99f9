package dev.sheaf.streamapp.internal.topics;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/** Finds topics that could lose accepted work where the cluster has the brokers to prevent it. */
public final class Durability {
  private Durability() {}

  /** One line for each kind of weakness, naming its topics. Sheaf runs in spite of them. */
  public static List<String> weaknesses(TopicSetup setup, TopicPlan plan) {
    int possible = setup.possibleReplicas();
    if (possible == 1) {
      return List.of();
    }

    Map<String, TopicDescription> topics =
        setup.describe(
            setup.visible(plan.topics().stream().map(TopicSpec::name).toList()).keySet());
    Map<String, Set<String>> byWeakness = new TreeMap<>();
    setup
        .settings()
        .of(topics.keySet())
        .forEach(
            (topic, config) -> {
              int replicas =
                  requireNonNull(topics.get(topic)).partitions().get(0).replicas().size();
              String weakness = weakness(replicas, possible, config);
              if (weakness != null) {
                byWeakness.computeIfAbsent(weakness, unused -> new TreeSet<>()).add(topic);
              }
            });
    return byWeakness.entrySet().stream()
        .map(
            entry ->
                "losing a broker could lose records of "
                    + String.join(", ", entry.getValue())
                    + ": "
                    + entry.getKey())
        .toList();
  }

  static @Nullable String weakness(int replicas, int possible, Config config) {
    if (replicas < possible) {
      return "raise the replication factor from " + replicas + " to " + possible;
    }
    if (replicas >= TopicPlan.REPLICAS
        && has(config, TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, "1")) {
      return "set min.insync.replicas to 2";
    }
    return has(config, TopicConfig.UNCLEAN_LEADER_ELECTION_ENABLE_CONFIG, "true")
        ? "set unclean.leader.election.enable to false"
        : null;
  }

  private static boolean has(Config config, String name, String value) {
    ConfigEntry entry = config.get(name);
    return entry != null && value.equals(entry.value());
  }
}
