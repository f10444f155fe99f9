package dev.sheaf.proof.sim;

import dev.sheaf.protocol.internal.wire.Topics;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A pool's consumer group: which worker reads which partition of its topic. */
final class Pool {
  static final long SESSION_TIMEOUT_MS = 6_000;
  private static final long REBALANCE_MS = 500;

  private final Timeline time;
  private final Broker broker;
  private final String topic;
  private final List<SimulatedWorker> members = new ArrayList<>();
  private final Map<Partition, SimulatedWorker> owners = new LinkedHashMap<>();

  Pool(Timeline time, Broker broker) {
    this.time = time;
    this.broker = broker;
    this.topic = broker.topics.batches(Topics.DEFAULT_POOL);
  }

  void needMailboxes(int count) {
    if (count > broker.partitions(topic).size()) {
      time.after(
          REBALANCE_MS,
          () -> {
            broker.partition(topic, count - 1);
            rebalance();
          });
    }
  }

  void join(SimulatedWorker worker) {
    if (!members.contains(worker)) {
      members.add(worker);
      time.after(REBALANCE_MS, this::rebalance);
    }
  }

  void leave(SimulatedWorker worker) {
    members.remove(worker);
    owners.values().removeIf(worker::equals);
    time.after(REBALANCE_MS, this::rebalance);
  }

  /** Moves the partitions about without a commit, so that their new owners read some mail again. */
  void shuffle() {
    owners.forEach((partition, owner) -> owner.lose(partition));
    owners.clear();
    if (!members.isEmpty()) {
      members.add(members.remove(0));
    }
    time.after(REBALANCE_MS, this::rebalance);
  }

  private void rebalance() {
    if (members.isEmpty()) {
      return;
    }
    for (Partition partition : broker.partitions(topic)) {
      SimulatedWorker owner = owners.get(partition);
      SimulatedWorker poorest = Collections.min(members, Comparator.comparingInt(this::owned));
      if (owner == null || owned(owner) > owned(poorest) + 1) {
        if (owner != null) {
          owner.revoke(partition);
        }
        owners.put(partition, poorest);
        poorest.assign(partition);
      }
    }
  }

  private int owned(SimulatedWorker worker) {
    return Collections.frequency(owners.values(), worker);
  }
}
