package dev.sheaf.streamapp.internal.topics;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.protocol.internal.wire.Topics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidPartitionsException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compares the cluster's topics with the plan: mends what it may, and reports the rest. */
public final class TopicSetup {
  private static final Logger LOG = LoggerFactory.getLogger(TopicSetup.class);
  private static final Duration VISIBLE_WITHIN = Duration.ofSeconds(15);

  private final KafkaClients kafka;
  private final Admin admin;
  private final Topics topics;
  private final int chosenReplicas;
  private final TopicCalls calls;
  private final TopicSettings settings;

  public TopicSetup(KafkaClients kafka, Admin admin) {
    this(kafka, admin, 0);
  }

  /** {@code replicas} is that of new topics, or 0 for what suits the namespace and the cluster. */
  public TopicSetup(KafkaClients kafka, Admin admin, int replicas) {
    this.chosenReplicas = replicas;
    this.kafka = kafka;
    this.admin = admin;
    this.topics = kafka.topics();
    this.calls = new TopicCalls(kafka);
    this.settings = new TopicSettings(calls, admin);
  }

  /** The layout to run with. {@code shards} is 0 for as many as the topics have. */
  public Layout layout(int shards, Set<String> directQueues) {
    Collection<TopicDescription> existing =
        describe(List.of(topics.routed(), topics.grants())).values();
    // A partition count can only have been raised, so the lowest is the one they were made with.
    int made = existing.stream().mapToInt(topic -> topic.partitions().size()).min().orElse(0);
    if (made != 0 && shards != 0 && shards != made) {
      throw new SheafException(
          "namespace %s was made with %d shards, not %d; the count cannot change, so leave out --shards or use another --namespace"
              .formatted(topics.namespace(), made, shards));
    }
    return new Layout(
        topics,
        made != 0 ? made : shards != 0 ? shards : TopicPlan.DEFAULT_SHARDS,
        Set.copyOf(directQueues));
  }

  /**
   * The replicas of a new topic: as the user chose, else as the changelog has, else the default.
   */
  private int replicas() {
    if (chosenReplicas != 0) {
      return chosenReplicas;
    }
    return describe(List.of(TopicPlan.changelog(topics))).values().stream()
        .map(changelog -> changelog.partitions().get(0).replicas().size())
        .findAny()
        .orElseGet(this::possibleReplicas);
  }

  /** Three, or as many as there are brokers. */
  int possibleReplicas() {
    return Math.min(TopicPlan.REPLICAS, kafka.await(admin.describeCluster().nodes()).size());
  }

  /**
   * Returns what keeps the service from running, each with what to do. With {@code mend}, first
   * mends what it can.
   */
  public List<String> check(TopicPlan plan, boolean mend) {
    return check(plan.essentialTopics(), strayDirectTopics(plan.layout()), mend);
  }

  /** Likewise for one topic that the service can run without. A refusal is one of the problems. */
  public List<String> checkOptional(TopicSpec spec, boolean mend) {
    try {
      return check(List.of(spec), List.of(), mend);
    } catch (UnavailableException e) {
      throw e;
    } catch (SheafException e) {
      return List.of(String.valueOf(e.getMessage()));
    }
  }

  private List<String> check(List<TopicSpec> specs, List<String> known, boolean mend) {
    Map<String, TopicDescription> found = describe(specs.stream().map(TopicSpec::name).toList());
    List<String> problems = new ArrayList<>(known);
    List<TopicSpec> missing = new ArrayList<>();
    List<TopicSpec> present = new ArrayList<>();
    for (TopicSpec spec : specs) {
      TopicDescription topic = found.get(spec.name());
      (topic == null ? missing : present).add(spec);
      if (topic != null && spec.onePerShard() && topic.partitions().size() != spec.partitions()) {
        problems.add(wrongPartitions(spec, topic.partitions().size()));
      }
    }
    if (mend && problems.isEmpty()) {
      // A producer may auto-create a topic at this very moment, so the new ones are checked too.
      create(missing);
      present.addAll(missing);
    } else if (!mend) {
      missing.forEach(
          spec ->
              problems.add("topic " + spec.name() + " does not exist; run sheaf topics create"));
    }
    problems.addAll(settings.check(present, mend && problems.isEmpty()));
    return problems;
  }

  /** Finds the pools that have fewer mailboxes than planned. With {@code mend}, adds them. */
  public List<String> checkMailboxes(TopicPlan plan, boolean mend) {
    List<String> problems = new ArrayList<>();
    describe(plan.pools().stream().map(topics::batches).toList())
        .forEach(
            (name, topic) -> {
              int found = topic.partitions().size();
              if (found < plan.mailboxes() && mend) {
                grow(name, plan.mailboxes());
              } else if (found < plan.mailboxes()) {
                problems.add(
                    "topic %s has %d mailboxes, not %d; run sheaf topics create"
                        .formatted(name, found, plan.mailboxes()));
              }
            });
    return problems;
  }

  /** Raises the number of partitions. It is no error if another instance has just done so. */
  void grow(String topic, int partitions) {
    calls.unless(
        InvalidPartitionsException.class,
        topic,
        admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
  }

  /**
   * Brings back a topic that was deleted. A send to it may have had the broker make it already,
   * with the cluster's default partitions and settings.
   */
  void restore(TopicSpec spec) {
    create(List.of(spec));
    grow(spec.name(), spec.partitions());
    settings.fillIn(spec);
  }

  public TopicSettings settings() {
    return settings;
  }

  /** Those of these topics that exist, each with what this user may do to it. */
  public Map<String, TopicDescription> describe(Collection<String> names) {
    return calls.ofExisting(
        admin
            .describeTopics(names, new DescribeTopicsOptions().includeAuthorizedOperations(true))
            .topicNameValues(),
        name -> name);
  }

  /** Those of these topics that exist, and that this user may see. */
  public Map<String, SeenTopic> visible(Collection<String> names) {
    Map<String, SeenTopic> found = new HashMap<>();
    admin
        .describeTopics(names)
        .topicNameValues()
        .forEach(
            (name, call) -> {
              try {
                TopicDescription topic = kafka.await(call);
                found.put(name, new SeenTopic(topic.topicId(), topic.partitions().size()));
              } catch (SheafException e) {
                if (!(e.getCause() instanceof UnknownTopicOrPartitionException
                    || e.getCause() instanceof InvalidTopicException
                    || e.getCause() instanceof AuthorizationException)) {
                  throw e;
                }
              }
            });
    return found;
  }

  /** Every topic of the cluster, which is costly on a large one. */
  public Set<String> names() {
    return kafka.await(admin.listTopics().names());
  }

  /** Returns once the topics can be seen. One that another instance has just made is fine. */
  void create(List<TopicSpec> specs) {
    if (specs.isEmpty()) {
      return;
    }
    int replicas = replicas();
    Map<String, KafkaFuture<Void>> made =
        admin.createTopics(specs.stream().map(spec -> spec.toNewTopic(replicas)).toList()).values();
    RefusedSettings refused = new RefusedSettings(replicas, this::createOne);
    try {
      for (TopicSpec spec : specs) {
        try {
          calls.unless(
              TopicExistsException.class, spec.name(), requireNonNull(made.get(spec.name())));
        } catch (SheafException e) {
          if (!RefusedSettings.isRefusal(e)) {
            throw e;
          }
          refused.createWithFewer(spec, e);
        }
      }
    } finally {
      refused.notes().forEach(note -> LOG.warn("{}", note));
    }
    awaitVisible(specs.stream().map(TopicSpec::name).toList());
  }

  /**
   * Describes a topic that is known to exist. Each call may go to another broker, so one that has
   * been seen can still be too new for the next answer.
   */
  public TopicDescription awaitVisible(String name) {
    return requireNonNull(awaitVisible(List.of(name)).get(name));
  }

  private Map<String, TopicDescription> awaitVisible(List<String> names) {
    long deadline = System.nanoTime() + VISIBLE_WITHIN.toNanos();
    Map<String, TopicDescription> found = describe(names);
    while (found.size() < names.size()) {
      if (System.nanoTime() - deadline > 0) {
        throw new UnavailableException(
            "Kafka has not finished creating " + names + "; start again", null);
      }
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
      found = describe(names);
    }
    return found;
  }

  private void createOne(NewTopic topic) {
    calls.unless(
        TopicExistsException.class, topic.name(), admin.createTopics(List.of(topic)).all());
  }

  private String wrongPartitions(TopicSpec spec, int found) {
    String remedy;
    if (spec.name().equals(TopicPlan.changelog(topics))) {
      remedy = "it holds the jobs, so restore it with that count, or use another --namespace";
    } else if (spec.name().equals(topics.routed())) {
      // The shards cannot read the topic any more. Without its group, the router reads again the
      // enqueues that are not yet trimmed.
      remedy =
          "stop the service, delete the topic and the group "
              + topics.service()
              + ", and start again; that loses enqueues only if the shards were over a minute behind";
    } else {
      remedy = "stop the service, delete the topic and start again";
    }
    return "topic %s has %d partitions and must have %d; %s"
        .formatted(spec.name(), found, spec.partitions(), remedy);
  }

  /** Instances that disagreed on the direct queues would treat one queue in two ways. */
  private List<String> strayDirectTopics(Layout layout) {
    String prefix = topics.direct("");
    String problem =
        "topic %s exists, so --direct-queues must name %s; to make it an ordinary queue, delete the topic";
    return names().stream()
        .filter(name -> name.startsWith(prefix))
        .map(name -> name.substring(prefix.length()))
        .filter(queue -> !layout.directQueues().contains(queue))
        .sorted()
        .map(queue -> problem.formatted(topics.direct(queue), queue))
        .toList();
  }
}
