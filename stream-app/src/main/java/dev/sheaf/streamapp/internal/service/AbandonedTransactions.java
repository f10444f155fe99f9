package dev.sheaf.streamapp.internal.service;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.GroupState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Aborts the transactions that a dead instance left open. No one can read past one, or learn its
 * tasks' offsets, and Kafka would take up to 20 seconds. Fencing a live producer by mistake is
 * safe: it redoes its work.
 */
final class AbandonedTransactions {
  private static final Logger LOG = LoggerFactory.getLogger(AbandonedTransactions.class);

  /**
   * A live instance commits every second, and a dead one's session takes longer than this to end.
   */
  private static final Duration ABANDONED = Duration.ofSeconds(5);

  private static final Duration WATCH = Duration.ofSeconds(15);

  private final KafkaClients kafka;
  private final Admin admin;
  private Set<String> suspects = Set.of();
  private volatile long rebalancedAt = System.nanoTime() - WATCH.toNanos();

  AbandonedTransactions(KafkaClients kafka, Admin admin) {
    this.kafka = kafka;
    this.admin = admin;
  }

  void rebalancing() {
    rebalancedAt = System.nanoTime();
  }

  /**
   * Asks Kafka only for a while after a rebalance has begun. A live instance does not commit during
   * a rebalance, so a transaction must still be open at the second look after one.
   */
  void abort() {
    Set<String> earlier = suspects;
    suspects = Set.of();
    Duration age = leastAge(Duration.ofNanos(System.nanoTime() - rebalancedAt));
    Set<String> old = age == null ? Set.of() : olderThan(age);
    if (old.isEmpty() || !isGroupStable()) {
      return;
    }
    suspects = old;
    List<String> ids = old.stream().filter(earlier::contains).toList();
    if (!ids.isEmpty()) {
      LOG.info("Aborting transactions that were left open: {}", ids);
      kafka.await(admin.fenceProducers(ids).all());
    }
  }

  /**
   * How old a transaction must be, this long after a rebalance began; null once the watch is over.
   * One that began since then is a live instance's, however slowly that is starting its shards.
   */
  static @Nullable Duration leastAge(Duration sinceRebalance) {
    return sinceRebalance.compareTo(WATCH) >= 0
        ? null
        : Collections.max(List.of(ABANDONED, sinceRebalance));
  }

  /** By the broker's clock. */
  private Set<String> olderThan(Duration age) {
    ListTransactionsOptions open =
        new ListTransactionsOptions()
            .filterStates(List.of(TransactionState.ONGOING))
            .filterOnDuration(age.toMillis());
    return kafka.await(admin.listTransactions(open).all()).stream()
        .map(TransactionListing::transactionalId)
        .filter(this::isOurs)
        .collect(Collectors.toSet());
  }

  private boolean isGroupStable() {
    return kafka
        .await(admin.describeConsumerGroups(List.of(kafka.topics().service())).all())
        .values()
        .stream()
        .allMatch(group -> group.groupState() == GroupState.STABLE);
  }

  private boolean isOurs(String id) {
    return id.startsWith(kafka.topics().service() + "-")
        || id.startsWith(kafka.topics().sourceGroup(""));
  }
}
