package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads the settings of topics, and brings them in line with the plan. */
public final class TopicSettings {
  private static final Logger LOG = LoggerFactory.getLogger(TopicSettings.class);

  private final TopicCalls calls;
  private final Admin admin;

  TopicSettings(TopicCalls calls, Admin admin) {
    this.calls = calls;
    this.admin = admin;
  }

  /** Leaves out a topic too new for the broker to know. Whoever created that one checks it. */
  public Map<String, Config> of(Collection<String> names) {
    List<ConfigResource> resources = names.stream().map(TopicSettings::resource).toList();
    return calls.ofExisting(admin.describeConfigs(resources).values(), ConfigResource::name);
  }

  /**
   * Mends the required settings, and gives it the initial ones that no one has chosen for it. If
   * Kafka cannot do that just now, as opposed to refusing, it throws.
   */
  void fillIn(TopicSpec spec) {
    Config config = of(List.of(spec.name())).get(spec.name());
    if (config == null) {
      throw new UnavailableException("Kafka has not finished creating " + spec.name(), null);
    }
    mismatches(spec, config, true);
    spec.initial()
        .forEach(
            (name, wanted) -> {
              ConfigEntry entry = config.get(name);
              if (entry != null
                  && entry.source() != ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG) {
                set(spec, name, entry.value(), wanted);
              }
            });
  }

  /** Returns the required settings that are wrong. With {@code mend}, first mends what it can. */
  List<String> check(List<TopicSpec> specs, boolean mend) {
    List<String> problems = new ArrayList<>();
    Map<String, Config> configs = of(specs.stream().map(TopicSpec::name).toList());
    for (TopicSpec spec : specs) {
      Config config = configs.get(spec.name());
      if (config != null) {
        problems.addAll(mismatches(spec, config, mend));
      }
    }
    return problems;
  }

  private List<String> mismatches(TopicSpec spec, Config config, boolean mend) {
    List<String> problems = new ArrayList<>();
    spec.required()
        .forEach(
            (name, wanted) -> {
              String actual =
                  Optional.ofNullable(config.get(name)).map(ConfigEntry::value).orElse(wanted);
              if (!satisfies(name, actual, wanted) && !(mend && set(spec, name, actual, wanted))) {
                problems.add(
                    "topic %s has %s=%s; set it to %s"
                        .formatted(spec.name(), name, actual, wanted));
              }
            });
    return problems;
  }

  private boolean set(TopicSpec spec, String name, String actual, String wanted) {
    AlterConfigOp change =
        new AlterConfigOp(new ConfigEntry(name, wanted), AlterConfigOp.OpType.SET);
    try {
      calls
          .kafka()
          .await(
              admin.incrementalAlterConfigs(Map.of(resource(spec.name()), List.of(change))).all());
      LOG.warn(
          "Changed {} of topic {} from {} to {}, as Sheaf needs",
          name,
          spec.name(),
          actual,
          wanted);
      return true;
    } catch (UnavailableException e) {
      throw e;
    } catch (SheafException e) {
      LOG.warn("Could not change {} of topic {}: {}", name, spec.name(), e.getMessage());
      return false;
    }
  }

  private static boolean satisfies(String name, String actual, String wanted) {
    return name.equals(TopicConfig.MAX_MESSAGE_BYTES_CONFIG)
        ? Long.parseLong(actual) >= TopicPlan.MESSAGE_BYTES
        : actual.equals(wanted);
  }

  private static ConfigResource resource(String topic) {
    return new ConfigResource(ConfigResource.Type.TOPIC, topic);
  }
}
