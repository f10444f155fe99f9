package dev.sheaf.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.utils.Utils;

/** The faults that a cluster can suffer. Each is noted, with the time that recovery took. */
final class ProcessFaults {
  /** Longer than a lease, so that every lease that was held looks overdue afterwards. */
  private static final long OUTAGE_MS = LeaseTerms.TERM_MS + 1_000;

  record Recovery(ProcessFault fault, Duration took) {}

  /** A worker that was killed, frozen or cut off. Its recovery is worked out from the history. */
  record Strike(ProcessFault fault, Journal worker, long at) {}

  final List<Recovery> recoveries = new ArrayList<>();
  final List<Strike> strikes = new ArrayList<>();

  /** How often each kind of process got SIGKILL. */
  final Map<String, Integer> kills = new HashMap<>();

  private final ProcessCluster cluster;
  private final ProcessRig rig;

  ProcessFaults(ProcessCluster cluster) {
    this.cluster = cluster;
    this.rig = cluster.rig;
  }

  /** Kills a worker and freezes another, each in the middle of a job, while all else is well. */
  void killAndFreezeWorkers() throws Exception {
    Hold hold = holdWorkers(2);
    ProcessCluster.Member killed = cluster.workers.get(0);
    ProcessCluster.Member frozen = cluster.workers.get(1);
    kill(killed, ProcessFault.WORKER_KILLED);
    strikes.add(new Strike(ProcessFault.WORKER_FROZEN, frozen.journal(), now()));
    frozen.process().freeze();
    hold.release();
    cluster.addWorker();
    awaitOrphans();
    frozen.process().thaw();
    cluster.awaitBusyWorkers();
  }

  /** Kills a worker in the middle of a job and starts another. Does not wait for recovery. */
  void killWorker() throws Exception {
    Hold hold = holdWorkers(1);
    kill(cluster.workers.get(0), ProcessFault.WORKER_KILLED_TOO);
    hold.release();
    cluster.addWorker();
  }

  /** The other instance must take over: this one is started again only once work has resumed. */
  void killInstance(InstanceProcess victim, boolean deleteState) throws Exception {
    ProcessFault fault =
        victim.hasDispatcher() ? ProcessFault.DISPATCHER_KILLED : ProcessFault.OTHER_KILLED;
    long at = kill(victim);
    note(fault, at);
    if (deleteState) {
      Utils.delete(victim.stateDir().toFile());
    }
    cluster.restart(victim);
    cluster.awaitReady();
  }

  void killBesideStandby(boolean withDispatcher) throws Exception {
    cluster.awaitShardsOnBoth();
    rig.until(
        "the standbys have caught up",
        () ->
            cluster.instances.stream().allMatch(instance -> instance.status("/caught-up") == 200));
    InstanceProcess victim = cluster.instance(withDispatcher);
    note(ProcessFault.KILLED_WITH_STANDBY, kill(victim));
    cluster.restart(victim);
    cluster.awaitReady();
  }

  /** To follow a deleted state: that instance must now run every shard, from the changelog. */
  void killTheInstanceWithState() throws Exception {
    InstanceProcess victim = cluster.oldest();
    note(ProcessFault.STATE_DELETED, kill(victim));
    cluster.restart(victim);
    cluster.awaitReady();
  }

  /** As a supervisor does. The instance goes on from whatever the crash left on its disk. */
  void killAndRestart(InstanceProcess victim) throws Exception {
    long at = kill(victim);
    cluster.restart(victim);
    note(ProcessFault.CRASH_AND_RESTART, at);
    cluster.awaitReady();
  }

  /** The instance wakes up with shards that are no longer its, and is fenced if it writes. */
  void freezeInstance(InstanceProcess victim) throws Exception {
    ProcessFault fault =
        victim.hasDispatcher() ? ProcessFault.DISPATCHER_FROZEN : ProcessFault.OTHER_FROZEN;
    logShards(victim);
    victim.process().freeze();
    note(fault, now());
    victim.process().thaw();
    cluster.awaitReady();
  }

  void rollingRestart() throws Exception {
    for (InstanceProcess instance : List.copyOf(cluster.instances)) {
      logShards(instance);
      long at = now();
      assertThat(instance.process().terminate()).as("exit status after SIGTERM").isZero();
      long ended = now();
      cluster.restart(instance);
      note(ProcessFault.ROLLING_RESTART, at, ended);
      cluster.awaitReady();
    }
  }

  /**
   * Takes the only broker away for longer than a lease. One handler ends just then, so that its
   * result finds no broker, and another would go on for ever.
   */
  void loseTheBroker(boolean kill) throws Exception {
    Hold acknowledged = new Hold(cluster, 1);
    Hold endless = new Hold(cluster, 1);
    Child broker = cluster.brokers.get(0);
    if (kill) {
      kill("broker", broker);
    } else {
      broker.freeze();
    }
    long at = now();
    acknowledged.release();
    rig.until("the handler has ended", () -> acknowledged.running().isEmpty());
    rig.until("the worker gives up a lease it cannot renew", () -> endless.running().isEmpty());
    endless.release();
    rig.until(
        "both instances say that they are not ready",
        () -> cluster.instances.stream().allMatch(instance -> instance.status("/ready") == 503));
    // A broker that starts again first waits out its former session, for 2 s.
    rig.until("the leases are overdue", () -> now() > at + OUTAGE_MS - (kill ? 2_000 : 0));
    if (kill) {
      cluster.brokers.set(0, rig.startBroker(0));
      rig.awaitUp(cluster.brokers.get(0));
    } else {
      broker.thaw();
    }
    note(kill ? ProcessFault.BROKER_KILLED : ProcessFault.BROKER_FROZEN, now());
    cluster.awaitReady();
  }

  /** Kills the broker that is also the active controller, for good. */
  void loseOneOfThreeBrokers() throws Exception {
    int leader;
    try (Admin admin = new KafkaClients(rig.connection()).admin()) {
      leader = admin.describeMetadataQuorum().quorumInfo().get().leaderId();
    }
    note(ProcessFault.ONE_OF_THREE_KILLED, kill("broker", cluster.brokers.get(leader - 1)));
    cluster.awaitReady();
  }

  /** Kills every process of a cluster with one broker at once, and starts them all again. */
  void killEverything() throws Exception {
    List<ProcessCluster.Member> workers = List.copyOf(cluster.workers);
    long at = kill("broker", cluster.brokers.get(0));
    for (InstanceProcess instance : cluster.instances) {
      kill("instance", instance.process());
    }
    for (ProcessCluster.Member worker : workers) {
      kill(worker, ProcessFault.ALL_KILLED);
    }
    cluster.brokers.set(0, rig.startBroker(0));
    rig.awaitUp(cluster.brokers.get(0));
    for (InstanceProcess instance : List.copyOf(cluster.instances)) {
      cluster.restart(instance);
    }
    while (cluster.workers.size() < workers.size()) {
      cluster.addWorker();
    }
    note(ProcessFault.ALL_KILLED, at);
    cluster.awaitReady();
  }

  /** Puts the workers that run a held job first. */
  private Hold holdWorkers(int count) throws Exception {
    Hold hold = new Hold(cluster, count);
    Set<Journal> busy = hold.workers();
    cluster.workers.sort(Comparator.comparing(worker -> !busy.contains(worker.journal())));
    return hold;
  }

  /**
   * Waits until the struck workers' started jobs ran elsewhere, and for all the time that the
   * others are allowed: a later fault must not fall into it.
   */
  private void awaitOrphans() {
    long last = strikes.get(strikes.size() - 1).at();
    rig.until(
        "the jobs of struck workers run elsewhere",
        () -> {
          List<Journal.Run> runs = cluster.runs().toList();
          return now() > last + ProcessFault.WORKER_KILLED.targetSeconds * 1_000L
              && runs.stream()
                  .filter(run -> run.end == null && run.startedAt < last + 500)
                  .allMatch(orphan -> runs.stream().anyMatch(run -> run.follows(orphan)));
        });
  }

  private void kill(ProcessCluster.Member worker, ProcessFault fault)
      throws IOException, InterruptedException {
    cluster.workers.remove(worker);
    strikes.add(new Strike(fault, worker.journal(), kill("worker", worker.process())));
  }

  private long kill(InstanceProcess victim) throws IOException, InterruptedException {
    logShards(victim);
    return kill("instance", victim.process());
  }

  /** Returns the time of the signal. */
  private long kill(String kind, Child child) throws IOException, InterruptedException {
    long at = now();
    child.kill();
    kills.merge(kind, 1, Integer::sum);
    return at;
  }

  static void logShards(InstanceProcess victim) {
    System.err.printf("%tT shards on %s: %d%n", now(), victim.process().name(), victim.shards());
  }

  /** Waits until work has resumed, and notes how long after {@code at} that was. */
  void note(ProcessFault fault, long at) {
    note(fault, at, at);
  }

  /** Times from {@code at} until work that was sent after {@code sentAfter} has started. */
  private void note(ProcessFault fault, long at, long sentAfter) {
    note(fault, at, cluster.awaitWork(sentAfter).plusMillis(sentAfter - at));
  }

  void note(ProcessFault fault, long at, Duration took) {
    recoveries.add(new Recovery(fault, took));
    System.err.printf(
        "%tT %s: %s; %,d items so far%n",
        at, fault.description, FaultFigures.seconds(took), cluster.load.items());
  }

  static long now() {
    return System.currentTimeMillis();
  }
}
