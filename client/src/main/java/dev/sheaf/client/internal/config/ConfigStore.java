package dev.sheaf.client.internal.config;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/**
 * Reads and changes a namespace's configuration. It needs Kafka, and the service only for some of
 * its checks. Thread-safe; it holds no connection between calls, which block and throw {@link
 * SheafException}.
 *
 * <p>A change returns {@link ConfigLog#TRUSTED_FOR} after it can be read. By then no instance
 * routes by an older copy.
 */
public final class ConfigStore {
  /** How a change is made. */
  public enum Mode {
    /** Removes the entries that are not named. */
    PRUNE,
    /** Does not ask whether a regrouped type has jobs. */
    FORCE,
    /** Checks all, and writes nothing. */
    DRY_RUN,
    /** For a service that is yet to start: does not look for workers or direct queues. */
    STARTING
  }

  private static final int MOST_TURNS = 30;

  private final KafkaClients kafka;
  private final Duration patience;

  /** Keeps this store's own callers from ending each other's turns. */
  private final Object turn = new Object();

  public ConfigStore(KafkaClients kafka) {
    this.kafka = kafka;
    this.patience = kafka.connection().timeout();
  }

  public StoredConfig get() {
    try (ConfigLog log = open()) {
      return log.read(patience);
    }
  }

  /** Sets all these entries or none. Throws {@link ConfigRefusal}. */
  public ConfigChange apply(List<ConfigEntry> entries, Set<Mode> modes) {
    for (SourceEntry source : Configuration.of(entries).sources().values()) {
      try {
        source.checkTopic(kafka.topics());
      } catch (Refusal refusal) {
        throw new ConfigRefusal("in sources." + source.name() + ": " + refusal.getMessage());
      }
    }
    return change(new ConfigEdit(entries, key -> modes.contains(Mode.PRUNE)), modes);
  }

  /** It has no differences if there is no such entry. Throws {@link ConfigRefusal}. */
  public ConfigChange delete(String section, String name, Set<Mode> modes) {
    return change(
        new ConfigEdit(
            List.of(),
            key ->
                StoredConfig.section(key).equals(section) && StoredConfig.name(key).equals(name)),
        modes);
  }

  private ConfigChange change(ConfigEdit edit, Set<Mode> modes) {
    RegroupCheck regrouping = new RegroupCheck(kafka.connection(), modes.contains(Mode.FORCE));
    ConfigEdit.Plan plan;
    List<String> warnings = new ArrayList<>();
    try (ConfigLog log = open()) {
      plan = edit.against(log.read(patience));
      regrouping.check(plan.regroupedTypes());
      if (!modes.contains(Mode.DRY_RUN) && !plan.differences().isEmpty()) {
        plan = write(edit, log, regrouping);
      }
      warnings.addAll(log.read(patience).warnings());
    }
    // Also if nothing changed: another caller may have written the same a moment ago.
    long inForceAt =
        System.nanoTime() + (modes.contains(Mode.DRY_RUN) ? 0 : ConfigLog.TRUSTED_FOR.toNanos());
    warnings.addAll(regrouping.warnings());
    if (!modes.contains(Mode.STARTING)) {
      warnings.addAll(new QueueAdvice(kafka).on(edit.sets()));
    }
    sleep(inForceAt - System.nanoTime());
    return new ConfigChange(plan.differences(), warnings);
  }

  private ConfigEdit.Plan write(ConfigEdit edit, ConfigLog log, RegroupCheck regrouping) {
    synchronized (turn) {
      for (int turns = 1; ; turns++) {
        try (ConfigTransaction transaction = new ConfigTransaction(kafka)) {
          transaction.takeTurn();
          ConfigEdit.Plan plan = edit.against(log.read(patience));
          regrouping.check(plan.regroupedTypes());
          if (!plan.differences().isEmpty()) {
            awaitReadable(log, transaction.commit(plan.differences(), log::birthFor));
          }
          return plan;
        } catch (KafkaException e) {
          if (!ConfigTransaction.isOvertaken(e)) {
            throw kafka.explain(e);
          }
          if (turns == MOST_TURNS) {
            throw new UnavailableException("others keep changing the configuration; try again", e);
          }
        }
        long mostMs = Math.min(3_000, 100L << turns);
        sleep(TimeUnit.MILLISECONDS.toNanos(ThreadLocalRandom.current().nextLong(mostMs)));
      }
    }
  }

  /** Kafka confirms a commit before readers can see it. */
  private void awaitReadable(ConfigLog log, long offset) {
    Supplier<Duration> timeLeft = kafka.countdown("configuration that it has accepted");
    while (log.readTo() <= offset) {
      sleep(TimeUnit.MILLISECONDS.toNanos(5));
      log.read(timeLeft.get());
    }
  }

  private ConfigLog open() {
    String topic = ConfigLog.topic(kafka.topics());
    try {
      kafka.partitions(topic);
    } catch (SheafException e) {
      if (e.getCause() instanceof SheafException missing
          && missing.getCause() instanceof UnknownTopicOrPartitionException) {
        throw new SheafException(
            "there is no topic %s, which sheaf topics plan asks for; start the service or run sheaf topics create, or check the namespace"
                .formatted(topic),
            e);
      }
      throw e;
    }
    return new ConfigLog(kafka);
  }

  private static void sleep(long nanos) {
    try {
      TimeUnit.NANOSECONDS.sleep(nanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SheafException("interrupted; the configuration may have changed", e);
    }
  }
}
