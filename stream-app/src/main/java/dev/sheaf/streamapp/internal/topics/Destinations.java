package dev.sheaf.streamapp.internal.topics;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.Topics;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.admin.Admin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows which topics of pools and direct queues exist, since a send to a missing one would block a
 * stream thread. It also creates and grows them, so that each worker has a mailbox: a partition of
 * its pool's topic.
 *
 * <p>Stream threads only read the last answer. {@link #refresh} asks Kafka, on another thread, and
 * mostly by name, since listing all topics is costly on a large cluster.
 */
public final class Destinations {
  private static final Logger LOG = LoggerFactory.getLogger(Destinations.class);
  private static final int MAX_POOLS = 200;
  private static final int MAX_MAILBOXES = 4_096;
  private static final long REFRESH_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final long LISTING_NANOS = TimeUnit.MINUTES.toNanos(1);
  private static final long IN_USE_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final KafkaClients kafka;

  private final TopicSetup setup;
  private final TopicPlan plan;
  private final boolean mayCreate;
  private final OptionalTopic chunks;
  private final String chunksName;

  /** The number of workers in each pool that has too few mailboxes. */
  private final Map<String, Integer> wanted = new ConcurrentHashMap<>();

  /** When a stream thread was last told that a topic exists. */
  private final Map<String, Long> usedAt = new ConcurrentHashMap<>();

  /** Topics that were needed since the last look, and were absent or too small. */
  private final Set<String> missed = ConcurrentHashMap.newKeySet();

  private final Set<String> warned = new HashSet<>();
  private volatile Map<String, Integer> partitions = Map.of();
  private long listedAt;
  private volatile long refreshedAt;

  /** Takes its first look through {@code atStart}, and all others through {@code admin}. */
  public Destinations(
      KafkaClients kafka, TopicSetup atStart, Admin admin, TopicPlan plan, boolean mayCreate) {
    this.kafka = kafka;
    this.setup = new TopicSetup(kafka, admin);
    this.plan = plan;
    this.mayCreate = mayCreate;
    chunks =
        new OptionalTopic(atStart, setup, OptionalTopic.Feature.LARGE_PAYLOADS, plan, mayCreate);
    chunksName = kafka.topics().chunks();
    look(atStart, true);
  }

  /** It needs a refresh of its own. */
  public OptionalTopic chunks() {
    return chunks;
  }

  /** As of the last refresh. If it does not, the next refresh asks about that topic. */
  public boolean exists(String topic, int partition) {
    if (topic.equals(chunksName)) {
      return partition < chunks.partitions();
    }
    boolean exists = partition < partitions.getOrDefault(topic, 0);
    if (exists) {
      usedAt.put(topic, System.nanoTime());
    } else if (missed.size() < MAX_POOLS) {
      missed.add(topic);
    }
    return exists;
  }

  public void needMailboxes(String pool, int workers) {
    if (workers > partitions.getOrDefault(kafka.topics().batches(pool), 0)
        && wanted.size() < MAX_POOLS) {
      wanted.merge(pool, workers, Math::max);
    }
  }

  /** How long ago Kafka last answered. */
  public Duration silence() {
    return Duration.ofNanos(System.nanoTime() - refreshedAt);
  }

  /** To be called often. It asks Kafka once a second, or sooner if something is missing. */
  public void refresh() {
    if (missed.isEmpty() && wanted.isEmpty() && System.nanoTime() - refreshedAt < REFRESH_NANOS) {
      return;
    }
    Map<String, Integer> before = partitions;
    Set<String> pools = new HashSet<>(wanted.keySet());
    pools.forEach(pool -> missed.add(kafka.topics().batches(pool)));
    // The limit on pools counts those that other instances have made, too.
    look(setup, mayCreate && !pools.isEmpty() && System.nanoTime() - listedAt > LISTING_NANOS);
    pools.addAll(restorePoolsInUse(before));
    for (String pool : pools) {
      int workers = Math.min(MAX_MAILBOXES, requireNonNull(wanted.remove(pool)));
      provide(
          plan.pool(
              pool, Math.max(TopicPlan.FIRST_MAILBOXES, Integer.highestOneBit(workers * 2 - 1))),
          workers);
    }
    plan.layout().directQueues().forEach(queue -> provide(plan.direct(queue), 1));
  }

  /**
   * Asks again for each pool's topic that was in use and has been deleted. Normally the dispatcher
   * asks. But a send to that topic blocks its stream thread until the partition is back, and the
   * dispatcher may be on that thread.
   *
   * @return the pools that are now wanted for that reason
   */
  private Set<String> restorePoolsInUse(Map<String, Integer> before) {
    usedAt.values().removeIf(at -> System.nanoTime() - at > IN_USE_NANOS);
    String prefix = kafka.topics().batches("");
    Set<String> pools = new HashSet<>();
    before.forEach(
        (topic, count) -> {
          if (topic.startsWith(prefix)
              && usedAt.containsKey(topic)
              && partitions.getOrDefault(topic, 0) < count) {
            String pool = topic.substring(prefix.length());
            wanted.merge(pool, count, Math::max);
            pools.add(pool);
          }
        });
    return pools;
  }

  private void provide(TopicSpec spec, int needed) {
    int existing = partitions.getOrDefault(spec.name(), 0);
    if (existing >= needed) {
      return;
    }
    if (!mayCreate
        || (existing == 0
            && partitions.size() >= MAX_POOLS + plan.layout().directQueues().size())) {
      warnOnce(
          spec,
          needed,
          mayCreate
              ? "there are " + MAX_POOLS + " pools already"
              : "the service may not create topics");
      return;
    }
    try {
      if (existing == 0) {
        setup.create(List.of(spec));
      } else {
        setup.grow(spec.name(), spec.partitions());
      }
      missed.add(spec.name());
    } catch (SheafException e) {
      warnOnce(spec, needed, String.valueOf(e.getMessage()));
    }
  }

  private void warnOnce(TopicSpec spec, int needed, String why) {
    if (warned.size() < 1_000 && warned.add(spec.name() + needed)) {
      LOG.warn("Jobs wait until topic {} has at least {} partitions: {}", spec.name(), needed, why);
    }
  }

  private void look(TopicSetup through, boolean listAll) {
    Topics topics = kafka.topics();
    Set<String> names = new HashSet<>(missed);
    missed.removeAll(names);
    names.addAll(partitions.keySet());
    // Always ask about one topic. An empty request would succeed even if Kafka were away.
    names.add(topics.batches(Topics.DEFAULT_POOL));
    plan.layout().directQueues().forEach(queue -> names.add(topics.direct(queue)));
    if (listAll) {
      through.names().stream()
          .filter(name -> name.startsWith(topics.batches("")))
          .forEach(names::add);
      listedAt = System.nanoTime();
    }
    partitions = through.visiblePartitions(names);
    refreshedAt = System.nanoTime();
  }
}
