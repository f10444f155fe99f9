package dev.sheaf.proof.sim;

import dev.sheaf.proof.formats.LaterRelease;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.List;
import java.util.Set;

/** Strikes a cluster at random moments. */
final class Faults {
  private static final long MEAN_GAP_MS = 12_000;

  private final SimulatedCluster cluster;
  private final Timeline time;
  private final Broker broker;
  private final Fleet fleet;
  private final long clockJumpMs;

  Faults(SimulatedCluster cluster, Fleet fleet, long clockJumpMs) {
    this.cluster = cluster;
    this.time = cluster.time;
    this.broker = cluster.broker;
    this.fleet = fleet;
    this.clockJumpMs = clockJumpMs;
  }

  /** No fault begins after {@code end}, when the clocks are also set right. */
  void schedule(Set<Fault> faults, long end) {
    faults.forEach(fault -> time.repeat(MEAN_GAP_MS, end, () -> strike(fault)));
    time.at(
        end,
        () -> {
          cluster.abortChance = 0;
          broker.clockOffset = 0;
          cluster.instances.forEach(instance -> instance.clockOffset = 0);
        });
  }

  private void strike(Fault fault) {
    SimulatedInstance instance = time.pick(cluster.instances);
    // Mostly short, and sometimes longer than a lease.
    long millis = time.chance(0.25) ? time.between(10_000, 25_000) : time.between(50, 5_000);
    long until = time.now() + millis;
    switch (fault) {
      case ABORTED_COMMITS -> cluster.abortChance = time.pick(List.of(0.01, 0.05, 0.3));
      case INSTANCE_CRASH -> stop(List.of(instance), Math.min(millis, 20_000), millis);
      case INSTANCE_PAUSE -> instance.freeze(millis / 3);
      case RESTART -> stop(cluster.instances, 0, millis / 5);
      case LOST_OFFSETS -> {
        stop(cluster.instances, 0, millis / 5);
        cluster.tasks.forEach(task -> task.inputs.forEach(input -> input.committed = 0));
      }
      case BROKER_OUTAGE -> broker.downUntil = Math.max(broker.downUntil, until);
      case DELAYED_PARTITION -> time.pick(broker.allPartitions()).delayedUntil = until + millis;
      case LOST_SNAPSHOTS -> broker.lossyUntil = until;
      case CLOCK_JUMP -> jumpClock(instance);
      case MOVED_MAILBOXES -> cluster.pool.shuffle();
      case WORKER_CRASH -> fleet.any().kill();
      case WORKER_PAUSE -> fleet.any().freeze(millis);
      case WORKER_CUT_OFF -> fleet.any().link.cut(millis);
      case WORKER_DRAIN -> fleet.any().drain();
      case GARBAGE -> writeGarbage();
      case STALE_STATE -> moveShard(time.pick(cluster.shards), millis / 5, false);
      case COMPACTION -> {
        moveShard(time.pick(cluster.shards), millis / 5, true);
        cluster.shards.forEach(this::compact);
      }
      case THROWING_STAGES -> cluster.throwing.strike(until);
      case NEWER_MESSAGES -> writeNewerMessage();
      case STALE_RESULTS, KILLER_JOBS, DEAF_HANDLERS -> {} // These come with deliveries.
    }
  }

  private void stop(List<SimulatedInstance> instances, long blockMs, long downMs) {
    instances.forEach(instance -> instance.crash(blockMs));
    time.after(downMs, cluster::assignIdleTasks);
  }

  /** One clock jumps, or all of them together. */
  private void jumpClock(SimulatedInstance instance) {
    long offset = time.between(-clockJumpMs, clockJumpMs);
    switch (time.between(0, 2)) {
      case 0 -> instance.clockOffset = offset;
      case 1 -> broker.clockOffset = offset;
      default -> {
        broker.clockOffset = offset;
        cluster.instances.forEach(each -> each.clockOffset = offset);
      }
    }
  }

  /** Leaves a copy of the shard behind, and takes the shard back to it a while later. */
  private void moveShard(Task shard, long downMs, boolean compacts) {
    if (shard.store.hasCopyLeftBehind()) {
      return;
    }
    shard.store.leaveCopyBehind();
    time.after(
        time.between(1_000, 15_000),
        () -> {
          stop(cluster.instances.stream().filter(each -> each.runs(shard)).toList(), 0, downMs);
          if (compacts) {
            compact(shard);
          }
          shard.store.returnToOldCopy();
        });
  }

  /** Mostly it forgets every tombstone; else any few, down to a single one. */
  private void compact(Task shard) {
    double share = time.pick(List.of(1.0, 1.0, 0.5, 0.05));
    shard.store.compact(key -> time.chance(share));
  }

  private void writeNewerMessage() {
    cluster.throwing.expectNewerMessages();
    boolean isWorkRequest = time.chance(0.5);
    String topic = isWorkRequest ? cluster.topics.leases() : cluster.topics.results();
    broker.produce(
        topic,
        time.pick(broker.partitions(topic)).number,
        LaterRelease.ofNextVersion(isWorkRequest ? Frame.WORK_REQUEST : Frame.RESULTS));
  }

  private void writeGarbage() {
    byte[] garbage = new byte[time.between(0, 3)];
    time.random.nextBytes(garbage);
    Topics topics = cluster.topics;
    String topic = time.pick(List.of(topics.enqueue(), topics.results(), topics.leases()));
    broker.produce(topic, time.pick(broker.partitions(topic)).number, garbage);
  }
}
