package dev.sheaf.streamapp.internal.topics;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.Topics;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * Deletes the records that the service has read from its input topics, which never expire, and
 * measures how many it has yet to read. Only the instance that runs the dispatcher does this.
 */
public final class BacklogTrimmer {

  private final KafkaClients kafka;
  private final Admin admin;
  private final Offsets offsets;
  private final UnreadRecords unread;
  private final Counter trimFailures;
  private Map<TopicPartition, RecordsToDelete> nextTrim = Map.of();

  public BacklogTrimmer(KafkaClients kafka, Admin admin, MeterRegistry meters) {
    this.kafka = kafka;
    this.admin = admin;
    this.offsets = new Offsets(kafka, admin);
    this.unread = new UnreadRecords(kafka);
    this.trimFailures =
        Counter.builder("sheaf.trim.failures")
            .description("Failed attempts to delete input records that have been read")
            .register(meters);
  }

  /**
   * Records that the router has not read, plus those that it has passed on and no shard has read.
   * It counts to each partition's very end: an open transaction holds back all that comes after it.
   */
  public long lag() {
    Topics topics = kafka.topics();
    return unread.count(offsets.uncommitted(List.of(topics.enqueue(), topics.routed())));
  }

  /** Deletes what had been read by the previous call. A failure is counted, and rethrown. */
  public void trim() {
    try {
      deleteWhatWasRead();
    } catch (RuntimeException e) {
      trimFailures.increment();
      throw e;
    }
  }

  private void deleteWhatWasRead() {
    Topics topics = kafka.topics();
    Set<String> trimmed = Set.of(topics.enqueue(), topics.routed(), topics.results());
    Map<TopicPartition, Long> read = committed();
    Map<TopicPartition, RecordsToDelete> due = new HashMap<>(nextTrim);
    // If an offset has gone back, its topic was created again, and those records are unread.
    due.entrySet()
        .removeIf(trim -> read.getOrDefault(trim.getKey(), 0L) < trim.getValue().beforeOffset());
    nextTrim =
        read.entrySet().stream()
            .filter(offset -> trimmed.contains(offset.getKey().topic()))
            .collect(
                Collectors.toMap(
                    Map.Entry::getKey, offset -> RecordsToDelete.beforeOffset(offset.getValue())));
    if (due.isEmpty()) {
      return;
    }
    try {
      kafka.await(admin.deleteRecords(due).all());
    } catch (SheafException e) {
      // Every Apache Kafka that runs Sheaf can do this, so the broker's age is not the cause.
      throw e.getCause() instanceof UnsupportedVersionException
          ? new SheafException("this Kafka service does not support deleting records", e)
          : e;
    }
  }

  private Map<TopicPartition, Long> committed() {
    return offsets.committed(kafka.topics().service()).entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, offset -> offset.getValue().offset()));
  }
}
