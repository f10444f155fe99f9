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

  private final KafkaClients kafka;

  private final TopicSetup setup;
  private final TopicPlan plan;
  private final boolean mayCreate;
  private final OptionalTopic chunks;
  private final String chunksName;

  /** The number of workers in each pool that has too few mailboxes. */
  private final Map<String, Integer> wanted = new ConcurrentHashMap<>();

  private final TopicsInUse inUse = new TopicsInUse();

  /** Topics that were needed since the last look, and were absent or too small. */
  private final Set<String> missed = ConcurrentHashMap.newKeySet();

  private final Set<String> warned = new HashSet<>();
  private volatile Map<String, SeenTopic> found = Map.of();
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
    SeenTopic seen = found.get(topic);
    boolean isChunks = topic.equals(chunksName);
    boolean exists =
        isChunks ? partition < chunks.partitions() : seen != null && partition < seen.partitions();
    if (exists && seen != null) {
      inUse.use(topic, seen);
    } else if (!isChunks && missed.size() < MAX_POOLS) {
      missed.add(topic);
    }
    return exists;
  }

  public void needMailboxes(String pool, int workers) {
    if (workers > partitions(kafka.topics().batches(pool)) && wanted.size() < MAX_POOLS) {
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
    Set<String> pools = new HashSet<>(wanted.keySet());
    pools.forEach(pool -> missed.add(kafka.topics().batches(pool)));
    // The limit on pools counts those that other instances have made, too.
    look(setup, mayCreate && !pools.isEmpty() && System.nanoTime() - listedAt > LISTING_NANOS);
    inUse.restoreDeleted(found, this::restore);
    for (String pool : pools) {
      int workers = Math.min(MAX_MAILBOXES, requireNonNull(wanted.remove(pool)));
      provide(
          plan.pool(
              pool, Math.max(TopicPlan.FIRST_MAILBOXES, Integer.highestOneBit(workers * 2 - 1))),
          workers);
    }
    plan.layout().directQueues().forEach(queue -> provide(plan.direct(queue), 1));
  }

  /** Returns whether the topic is as it was. */
  private boolean restore(String topic, int partitions) {
    TopicSpec spec = plan.topic(topic, partitions);
    if (!mayCreate && partitions(topic) >= partitions) {
      return true;
    }
    return tryTo(() -> setup.restore(spec), spec, partitions);
  }

  private void provide(TopicSpec spec, int needed) {
    int existing = partitions(spec.name());
    if (existing >= needed) {
      return;
    }
    if (existing > 0) {
      tryTo(() -> setup.grow(spec.name(), spec.partitions()), spec, needed);
    } else if (mayCreate
        && isPool(spec.name())
        && found.keySet().stream().filter(this::isPool).count() >= MAX_POOLS) {
      warnOnce(spec, needed, "there are " + MAX_POOLS + " pools already");
    } else {
      tryTo(() -> setup.create(List.of(spec)), spec, needed);
    }
  }

  /** Returns whether the change was allowed and made. */
  private boolean tryTo(Runnable change, TopicSpec spec, int needed) {
    if (!mayCreate) {
      warnOnce(spec, needed, "the service may not create topics");
      return false;
    }
    try {
      change.run();
      missed.add(spec.name());
      return true;
    } catch (SheafException e) {
      warnOnce(spec, needed, String.valueOf(e.getMessage()));
      return false;
    }
  }

  private int partitions(String topic) {
    SeenTopic seen = found.get(topic);
    return seen == null ? 0 : seen.partitions();
  }

  private boolean isPool(String topic) {
    return topic.startsWith(kafka.topics().batches(""));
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
    names.addAll(found.keySet());
    names.addAll(inUse.names());
    names.add(chunksName);
    // Always ask about one topic. An empty request would succeed even if Kafka were away.
    names.add(topics.batches(Topics.DEFAULT_POOL));
    plan.layout().directQueues().forEach(queue -> names.add(topics.direct(queue)));
    if (listAll) {
      through.names().stream().filter(this::isPool).forEach(names::add);
      listedAt = System.nanoTime();
    }
    found = through.visible(names);
    refreshedAt = System.nanoTime();
  }
}
