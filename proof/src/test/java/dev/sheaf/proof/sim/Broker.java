package dev.sheaf.proof.sim;

import dev.sheaf.engine.internal.stage.Input;
import dev.sheaf.proof.check.Check;
import dev.sheaf.protocol.internal.wire.Caller;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Kafka: partitions, transactions, the time that a hop takes, and outages. */
final class Broker {
  final Topics topics = new Topics("sheaf");
  final long hopMs;
  long clockOffset;
  long downUntil;

  /** Until then, half of all work requests, offers and grants vanish. */
  long lossyUntil;

  private final Timeline time;
  private final Map<String, List<Partition>> partitions = new LinkedHashMap<>();
  private final Set<String> snapshotTopics =
      Set.of(topics.leases(), topics.offers(), topics.grants());
  private final List<Consumer<Input>> observers = new ArrayList<>();

  Broker(Timeline time, long hopMs) {
    this.time = time;
    this.hopMs = hopMs;
  }

  /** The observer gets each record at the moment it is committed. */
  void observe(Consumer<Input> observer) {
    observers.add(observer);
  }

  /** Creates the partition if need be. */
  Partition partition(String topic, int number) {
    List<Partition> all = partitions(topic);
    while (all.size() <= number) {
      all.add(new Partition(topic, all.size()));
    }
    return all.get(number);
  }

  List<Partition> partitions(String topic) {
    return partitions.computeIfAbsent(topic, unused -> new ArrayList<>());
  }

  List<Partition> allPartitions() {
    return partitions.values().stream().flatMap(List::stream).toList();
  }

  boolean isDown() {
    return time.now() < downUntil;
  }

  long clock() {
    return time.now() + clockOffset;
  }

  /** Writes a record outside any transaction. */
  void produce(String topic, int partition, byte[] value) {
    commit(List.of(write(topic, partition, value, null)));
  }

  /** Writes a record of an open transaction. */
  Partition.Entry write(String topic, int partition, byte[] value, Caller caller) {
    Check.recordSize(topic, value.length);
    return partition(topic, Math.max(0, partition)).append(value, clock(), caller);
  }

  void commit(List<Partition.Entry> transaction) {
    long visibleAt = time.now() + time.between(hopMs * 3 / 4, hopMs * 5 / 4);
    for (Partition.Entry entry : transaction) {
      boolean lost =
          time.now() < lossyUntil
              && snapshotTopics.contains(entry.input.topic())
              && time.chance(0.5);
      entry.partition.settle(entry, visibleAt, lost);
      observers.forEach(observer -> observer.accept(entry.input));
    }
  }

  /** The records hold up their partitions until {@code at}. */
  void abort(List<Partition.Entry> transaction, long at) {
    transaction.forEach(entry -> entry.partition.settle(entry, at, true));
  }
}
