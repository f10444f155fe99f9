package dev.sheaf.streamapp.internal.topics;

import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.TopicConfig;

/**
 * One topic that the service needs.
 *
 * @param onePerShard whether the topic must have exactly this many partitions
 * @param required settings that correctness rests on, which each start checks
 * @param initial settings that it is created with, and that an operator may change
 */
public record TopicSpec(
    String name,
    int partitions,
    boolean onePerShard,
    Map<String, String> required,
    Map<String, String> initial) {
  /** All the settings of a new topic with this many replicas. */
  public Map<String, String> settings(int replicas) {
    Map<String, String> settings = new TreeMap<>(initial);
    settings.putAll(required);
    settings.put(TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG, replicas >= 3 ? "2" : "1");
    return settings;
  }

  /**
   * Whether the topic may be made without this setting, where a cluster refuses it. Unlimited
   * retention may not be left out: the cluster's default would then delete jobs.
   */
  boolean canDoWithout(String setting) {
    boolean keepsForEver =
        setting.equals(TopicConfig.RETENTION_MS_CONFIG) && "-1".equals(initial.get(setting));
    return !required.containsKey(setting) && !keepsForEver;
  }

  public NewTopic toNewTopic(int replicas) {
    return new NewTopic(name, partitions, (short) replicas).configs(settings(replicas));
  }
}
