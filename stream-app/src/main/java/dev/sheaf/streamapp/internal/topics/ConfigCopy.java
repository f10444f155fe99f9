package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.internal.config.ConfigLog;
import dev.sheaf.client.internal.config.StoredConfig;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.Configuration;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * This instance's copy of the configuration. Stream threads only read it; {@link #refresh} asks
 * Kafka, on another thread. Whatever goes wrong, the last copy stands.
 *
 * <p>A change returns to its caller {@link ConfigLog#TRUSTED_FOR} after it can be read, and routers
 * wait while the last read began longer ago than that. So an enqueue that follows a change gets it,
 * and no enqueue pays for a question to Kafka.
 */
public final class ConfigCopy implements AutoCloseable {
  /**
   * All that is known of the configuration at one moment, with the id of the topic that gave it.
   */
  public record Snapshot(Configuration configuration, StoredConfig stored, Uuid topicId) {}

  public static final Duration REFRESH_EVERY = ConfigLog.TRUSTED_FOR.dividedBy(5);

  private static final Logger LOG = LoggerFactory.getLogger(ConfigCopy.class);
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /** Once reads have failed or been late for this long, the routers go on without them. */
  private static final long GIVE_UP_NANOS = TimeUnit.SECONDS.toNanos(10);

  private static final long TRUSTED_NANOS = ConfigLog.TRUSTED_FOR.toNanos();
  private static final int MOST_WARNINGS = 10;

  private final KafkaClients kafka;
  private final Supplier<@Nullable Uuid> readableTopic;

  private volatile Configuration configuration = Configuration.NONE;
  private volatile StoredConfig stored = StoredConfig.EMPTY;
  private volatile Snapshot snapshot = new Snapshot(configuration, stored, Uuid.ZERO_UUID);
  private volatile long confirmedAt = System.nanoTime() - TRUSTED_NANOS;
  private volatile boolean givenUp;

  private @Nullable ConfigLog log;
  private @Nullable Uuid topicOfLog;
  private @Nullable Long lateSince;
  private boolean orphaned;
  private boolean closed;

  /**
   * Returns with the configuration loaded, or throws {@link SheafException}.
   *
   * @param readableTopic gives the topic's id, or null while it is missing or denied
   */
  public ConfigCopy(KafkaClients kafka, Supplier<@Nullable Uuid> readableTopic) {
    this.kafka = kafka;
    this.readableTopic = readableTopic;
    read(kafka.connection().timeout());
  }

  /** The same object until it changes. */
  public Configuration configuration() {
    return configuration;
  }

  /** The same object until it changes. */
  public Snapshot snapshot() {
    return snapshot;
  }

  /** Whether routers may take enqueues now. */
  public boolean allowsRouting() {
    return isFresh() || givenUp || readableTopic.get() == null;
  }

  public void showIn(MeterRegistry meters) {
    Gauge.builder("sheaf.config.entries", this, copy -> copy.stored.entries().size())
        .description("Entries of the configuration that this instance uses")
        .register(meters);
    Gauge.builder("sheaf.config.unreadable.entries", this, copy -> copy.stored.unreadable().size())
        .description("Entries of the configuration whose latest value this instance cannot read")
        .register(meters);
    Gauge.builder("sheaf.config.current", this, copy -> copy.isFresh() ? 1 : 0)
        .description("1 if this instance has read the configuration to its end within a second")
        .register(meters);
  }

  public synchronized void refresh() {
    if (closed) {
      return;
    }
    try {
      read(PATIENCE);
    } finally {
      noteLateness();
    }
  }

  /** Waits for a refresh that is under way, so interrupt that first. */
  @Override
  public synchronized void close() {
    closed = true;
    disconnect();
  }

  private boolean isFresh() {
    return System.nanoTime() - confirmedAt < TRUSTED_NANOS;
  }

  private void read(Duration patience) {
    Uuid topic = readableTopic.get();
    if (!Objects.equals(topic, topicOfLog)) {
      disconnect();
      topicOfLog = topic;
    }
    if (topic == null) {
      return;
    }
    try {
      if (log == null) {
        log = new ConfigLog(kafka);
      }
      long began = System.nanoTime();
      StoredConfig latest = log.read(patience);
      if (log.readTo() > 0) {
        adopt(latest, topic);
      } else if (!stored.entries().isEmpty() && !orphaned) {
        orphaned = true;
        LOG.warn(
            "Topic {} was deleted. This instance keeps its copy for now; apply the whole configuration again",
            ConfigLog.topic(kafka.topics()));
      }
      confirmedAt = began;
    } catch (RuntimeException e) {
      // The next read starts over, since Kafka forgets a deletion after a while.
      disconnect();
      if (!(e.getCause() instanceof AuthorizationException)) {
        throw e;
      }
      // Not every cluster says beforehand what it will deny. Waiting would not help.
      if (!givenUp && !isFresh()) {
        givenUp = true;
        LOG.warn("Cannot read the configuration for now: {}", e.getMessage());
      }
    }
  }

  @SuppressWarnings("ReferenceEquality") // The log gives the same object while it has nothing new.
  private void adopt(StoredConfig latest, Uuid topic) {
    if (latest == stored) {
      return;
    }
    if (!latest.entries().equals(stored.entries())) {
      configuration = Configuration.of(latest.list());
      LOG.info("The configuration now has {} entries", latest.entries().size());
    }
    if (!latest.unreadable().equals(stored.unreadable())) {
      latest.warnings().stream()
          .limit(MOST_WARNINGS)
          .forEach(warning -> LOG.warn("In the configuration, {}", warning));
    }
    stored = latest;
    snapshot = new Snapshot(configuration, latest, topic);
    orphaned = false;
  }

  private void noteLateness() {
    long now = System.nanoTime();
    if (isFresh() || topicOfLog == null) {
      lateSince = null;
      givenUp = false;
    } else if (lateSince == null) {
      lateSince = now;
    } else if (now - lateSince > GIVE_UP_NANOS && !givenUp) {
      givenUp = true;
      LOG.warn(
          "Kafka does not give the configuration in time, so enqueues are routed by the last copy");
    }
  }

  private void disconnect() {
    ConfigLog open = log;
    log = null;
    if (open != null) {
      open.close();
    }
  }
}
