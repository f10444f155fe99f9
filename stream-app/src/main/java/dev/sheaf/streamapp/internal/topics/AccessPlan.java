package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.internal.config.ConfigLog;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The least ACLs that each user of a namespace needs. Kafka adds Describe to each by itself.
 *
 * @param readTopics those that sources read
 */
public record AccessPlan(Topics topics, boolean serviceCreatesTopics, List<String> readTopics) {
  public AccessPlan {
    for (String name : readTopics) {
      if (!Topics.isName(name)) {
        throw new IllegalArgumentException("--read-topics " + Json.quote(name) + Topics.NO_NAME);
      }
    }
  }

  /**
   * One kind of access to one resource.
   *
   * @param type {@code topic}, {@code group} or {@code transactional-id}
   * @param prefixed whether {@code name} is the start of names
   * @param operations as {@code kafka-acls} spells them
   */
  public record Right(String type, String name, boolean prefixed, List<String> operations) {}

  private static final String READ = "Read";
  private static final String WRITE = "Write";

  /** By role: the service, a worker of each of these pools, a producer and an operator. */
  public Map<String, List<Right>> roles(Collection<String> pools) {
    Map<String, List<Right>> roles = new LinkedHashMap<>();
    roles.put("service", service());
    pools.forEach(pool -> roles.put("worker:" + pool, worker(pool)));
    roles.put(
        "producer",
        List.of(
            topic(topics.enqueue(), WRITE),
            topic(topics.chunks(), WRITE),
            topic(topics.replies(), READ)));
    roles.put("operator", operator());
    return roles;
  }

  private List<Right> operator() {
    List<Right> rights =
        new ArrayList<>(
            List.of(
                topic(topics.enqueue(), "Describe"),
                topic(topics.commands(), WRITE),
                topic(topics.replies(), READ),
                topic(topics.rejected(), READ),
                topic(topics.chunks(), READ),
                topic(ConfigLog.topic(topics), READ, WRITE),
                configWriter(),
                // For the warnings of sheaf config apply.
                topic(topics.leases(), READ),
                topicsFrom(topics.direct(""), "Describe"),
                // For sheaf sources.
                topic(topics.sources(), READ),
                new Right("group", topics.sourceGroup(""), true, List.of("Describe")),
                new Right("group", topics.service(), false, List.of("Describe"))));
    // Describe gives the lag, and sheaf sources test reads.
    readTopics.forEach(name -> rights.add(topic(name, READ)));
    return rights;
  }

  private List<Right> worker(String pool) {
    return List.of(
        topic(topics.batches(pool), READ),
        topic(topics.chunks(), READ),
        topic(topics.leases(), WRITE),
        topic(topics.results(), WRITE),
        group(topics.workerGroup(pool)));
  }

  /** Through its HTTP API the service is also a producer, an operator and a worker. */
  private List<Right> service() {
    List<Right> rights = new ArrayList<>();
    String namespace = topics.namespace() + ".";
    rights.add(
        serviceCreatesTopics
            ? topicsFrom(namespace, "DescribeConfigs", "Create", "AlterConfigs")
            : topicsFrom(namespace, "DescribeConfigs"));
    // Delete is for trimming what has been read.
    Stream.of(topics.enqueue(), topics.routed(), topics.results())
        .forEach(name -> rights.add(topic(name, READ, WRITE, "Delete")));
    Stream.of(
            TopicPlan.changelog(topics),
            topics.commands(),
            topics.replies(),
            topics.grants(),
            topics.offers(),
            topics.leases(),
            topics.rejected(),
            topics.chunks(),
            topics.sources(),
            ConfigLog.topic(topics))
        .forEach(name -> rights.add(topic(name, READ, WRITE)));
    rights.add(topic(topics.dead(), WRITE));
    rights.add(
        serviceCreatesTopics
            ? topicsFrom(topics.batches(""), WRITE, "Alter")
            : topicsFrom(topics.batches(""), WRITE));
    rights.add(topicsFrom(topics.direct(""), WRITE));
    rights.add(topic(topics.batches(Topics.HTTP_POOL), READ));
    rights.add(group(topics.workerGroup(Topics.HTTP_POOL)));
    rights.add(group(topics.service()));
    rights.add(group(TopicPlan.sweeperGroup(topics)));
    rights.add(new Right("transactional-id", topics.service() + "-", true, List.of(WRITE)));
    rights.add(configWriter());
    rights.add(new Right("group", topics.sourceGroup(""), true, List.of(READ)));
    rights.add(new Right("transactional-id", topics.sourceGroup(""), true, List.of(WRITE)));
    readTopics.forEach(name -> rights.add(topic(name, READ)));
    return rights;
  }

  private Right configWriter() {
    return new Right("transactional-id", ConfigLog.topic(topics), false, List.of(WRITE));
  }

  private static Right topic(String name, String... operations) {
    return new Right("topic", name, false, List.of(operations));
  }

  private static Right topicsFrom(String prefix, String... operations) {
    return new Right("topic", prefix, true, List.of(operations));
  }

  private static Right group(String name) {
    return new Right("group", name, false, List.of(READ));
  }
}
