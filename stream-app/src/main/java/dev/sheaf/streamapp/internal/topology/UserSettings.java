package dev.sheaf.streamapp.internal.topology;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;

/**
 * Lays the user's Kafka properties between Sheaf's defaults and what it requires. Streams reads a
 * setting under several names, and the most specific wins: {@code main.consumer.x} over {@code
 * consumer.x} over {@code x}. So the layers are compared by the name without its prefix.
 *
 * @param settings what to give Streams
 * @param ignored the names of the user's properties that were overruled
 */
record UserSettings(Map<String, Object> settings, SortedSet<String> ignored) {
  private static final List<String> PREFIXES =
      List.of(
          StreamsConfig.MAIN_CONSUMER_PREFIX,
          StreamsConfig.RESTORE_CONSUMER_PREFIX,
          StreamsConfig.GLOBAL_CONSUMER_PREFIX,
          StreamsConfig.CONSUMER_PREFIX,
          StreamsConfig.PRODUCER_PREFIX,
          StreamsConfig.ADMIN_CLIENT_PREFIX);

  /** Streams gives each client its own value of these. */
  private static final Set<String> SET_BY_STREAMS =
      Set.of(
          ConsumerConfig.GROUP_ID_CONFIG,
          ConsumerConfig.GROUP_INSTANCE_ID_CONFIG,
          ConsumerConfig.PARTITION_ASSIGNMENT_STRATEGY_CONFIG,
          ProducerConfig.TRANSACTIONAL_ID_CONFIG);

  /** Closed to users: the changelog's settings, which are Sheaf's, and Kafka's hidden switches. */
  private static final List<String> CLOSED_PREFIXES =
      List.of(StreamsConfig.TOPIC_PREFIX, "internal.", "__");

  /**
   * The settings of Streams itself that users may change, since they only tune it. All others are
   * closed: its exception handlers and timestamp extractor could skip records, and a later release
   * may add anything.
   */
  private static final Set<String> TUNING =
      Set.of(
          StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG,
          StreamsConfig.ALLOW_OS_GROUP_WRITE_ACCESS_CONFIG,
          StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG,
          StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
          StreamsConfig.LOG_SUMMARY_INTERVAL_MS_CONFIG,
          StreamsConfig.MAX_WARMUP_REPLICAS_CONFIG,
          StreamsConfig.POLL_MS_CONFIG,
          StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG,
          StreamsConfig.RACK_AWARE_ASSIGNMENT_NON_OVERLAP_COST_CONFIG,
          StreamsConfig.RACK_AWARE_ASSIGNMENT_STRATEGY_CONFIG,
          StreamsConfig.RACK_AWARE_ASSIGNMENT_TAGS_CONFIG,
          StreamsConfig.RACK_AWARE_ASSIGNMENT_TRAFFIC_COST_CONFIG,
          StreamsConfig.STATE_CLEANUP_DELAY_MS_CONFIG,
          StreamsConfig.TASK_TIMEOUT_MS_CONFIG,
          StreamsConfig.UPGRADE_FROM_CONFIG);

  static UserSettings between(
      Map<String, Object> defaults, Map<String, Object> users, Map<String, Object> required) {
    Map<String, Object> requiredByName = new HashMap<>();
    required.forEach((key, value) -> requiredByName.put(withoutPrefix(key), value));
    Map<String, Object> accepted = new HashMap<>();
    SortedSet<String> ignored = new TreeSet<>();
    users.forEach(
        (key, value) -> {
          String name = withoutPrefix(key);
          Object ours = requiredByName.get(name);
          if (ours == null && isOpen(name)) {
            accepted.put(key, value);
          } else if (!String.valueOf(ours).equals(value.toString().strip())) {
            ignored.add(key);
          }
        });
    Map<String, Object> settings = new HashMap<>(defaults);
    settings.keySet().removeIf(key -> widerNames(key).anyMatch(accepted::containsKey));
    settings.putAll(accepted);
    settings.putAll(required);
    return new UserSettings(settings, ignored);
  }

  /**
   * Whether users may set it. They may set a name unknown to Kafka: it may be a login plug-in's.
   */
  private static boolean isOpen(String name) {
    if (SET_BY_STREAMS.contains(name) || CLOSED_PREFIXES.stream().anyMatch(name::startsWith)) {
      return false;
    }
    return TUNING.contains(name)
        || ConsumerConfig.configNames().contains(name)
        || ProducerConfig.configNames().contains(name)
        || AdminClientConfig.configNames().contains(name)
        || !StreamsConfig.configDef().names().contains(name);
  }

  /** The less specific names of a default. It would hide a user's property of such a name. */
  private static Stream<String> widerNames(String key) {
    String name = withoutPrefix(key);
    return key.endsWith("." + StreamsConfig.consumerPrefix(name))
        ? Stream.of(name, StreamsConfig.consumerPrefix(name))
        : Stream.of(name);
  }

  private static String withoutPrefix(String key) {
    return PREFIXES.stream()
        .filter(key::startsWith)
        .findFirst()
        .map(prefix -> key.substring(prefix.length()))
        .orElse(key);
  }
}
