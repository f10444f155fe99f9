package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.SheafException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.PolicyViolationException;

/**
 * Creates topics on a cluster that refuses some of their settings, as managed ones do, and keeps as
 * many of the optional settings as it can. Each provider words its refusals differently, so this
 * finds the ones at fault by trying without them.
 */
final class RefusedSettings {
  private final int replicas;
  private final Consumer<NewTopic> create;

  /** For each setting, as {@code name=value}, the topics that were made without it. */
  private final Map<String, Set<String>> leftOut = new TreeMap<>();

  /** {@code create} throws {@link SheafException}, with Kafka's error as its cause. */
  RefusedSettings(int replicas, Consumer<NewTopic> create) {
    this.replicas = replicas;
    this.create = create;
  }

  static boolean isRefusal(SheafException failure) {
    Throwable cause = failure.getCause();
    // The exact class, since other errors, such as a denied right, are subclasses of it.
    return (cause != null && cause.getClass() == InvalidConfigurationException.class)
        || cause instanceof PolicyViolationException
        || cause instanceof InvalidRequestException;
  }

  /** For a topic that got this refusal with all its settings. */
  void createWithFewer(TopicSpec spec, SheafException refusal) {
    Map<String, String> all = spec.settings(replicas);
    List<String> optional = all.keySet().stream().filter(spec::canDoWithout).toList();
    SheafException last = refusal;
    for (List<String> omitted : choices(optional, all)) {
      Map<String, String> fewer = new TreeMap<>(all);
      omitted.forEach(fewer::remove);
      try {
        create.accept(spec.toNewTopic(replicas).configs(fewer));
        for (String name : omitted) {
          leftOut.computeIfAbsent(text(name, all), unused -> new TreeSet<>()).add(spec.name());
        }
        return;
      } catch (SheafException e) {
        if (!isRefusal(e)) {
          throw e;
        }
        last = e;
      }
    }
    optional.forEach(all::remove);
    throw new SheafException(
        "Kafka refuses to create topic %s with %d replicas and only the settings that it needs, %s: %s"
            .formatted(spec.name(), replicas, all, words(last)),
        last);
  }

  /** One line for each setting that was left out. */
  List<String> notes() {
    return leftOut.entrySet().stream()
        .map(
            setting ->
                "Kafka refuses %s, so the cluster's own value holds for %s"
                    .formatted(setting.getKey(), String.join(", ", setting.getValue())))
        .toList();
  }

  /** What to omit, in the order to try: what other topics had to, then as few more as possible. */
  private List<List<String>> choices(List<String> optional, Map<String, String> all) {
    List<String> known =
        optional.stream().filter(name -> leftOut.containsKey(text(name, all))).toList();
    return IntStream.range(1, 1 << optional.size())
        .mapToObj(
            bits ->
                IntStream.range(0, optional.size())
                    .filter(index -> (bits >> index & 1) == 1)
                    .mapToObj(optional::get)
                    .toList())
        .filter(omitted -> omitted.containsAll(known))
        .sorted(Comparator.comparingInt(List::size))
        .toList();
  }

  private static String text(String name, Map<String, String> settings) {
    return name + "=" + settings.get(name);
  }

  private static String words(SheafException refusal) {
    Throwable cause = refusal.getCause();
    return String.valueOf((cause == null ? refusal : cause).getMessage()).replaceAll("\\s+", " ");
  }
}
