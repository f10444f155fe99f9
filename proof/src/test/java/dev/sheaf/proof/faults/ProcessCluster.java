package dev.sheaf.proof.faults;

import dev.sheaf.protocol.internal.wire.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.awaitility.core.ConditionTimeoutException;

/** Brokers, two instances and some workers under load, and what can be seen of their progress. */
final class ProcessCluster implements AutoCloseable {
  final ProcessRig rig;
  final Load load;
  final Evidence evidence;
  final List<Child> brokers = new ArrayList<>();
  final List<InstanceProcess> instances = new ArrayList<>();
  final List<Member> workers = new ArrayList<>();

  /** Every worker that was ever started. */
  final List<Journal> journals = new ArrayList<>();

  private final Setup setup;

  /** One life of a worker process. */
  record Member(Child process, Host host, Journal journal) {}

  ProcessCluster(Path directory, Setup setup) throws IOException {
    this(directory, setup, () -> Host.LOOPBACK);
  }

  ProcessCluster(Path directory, Setup setup, Host.Source hosts) throws IOException {
    this.setup = setup;
    rig = new ProcessRig(directory, setup, hosts);
    evidence = new Evidence(rig);
    load = new Load(rig.connection(), evidence.history, setup);
    for (int i = 0; i < setup.brokers(); i++) {
      brokers.add(rig.startBroker(i));
    }
  }

  /** Returns under load, once every process has work. */
  void start() throws IOException {
    brokers.forEach(rig::awaitUp);
    for (Path stateDir : stateDirs()) {
      instances.add(rig.startInstance(stateDir));
    }
    rig.until("the topics exist", () -> instances.get(0).status("/health") == 200);
    for (int i = 0; i < setup.workers(); i++) {
      addWorker();
    }
    awaitReady();
    if (setup.keepsHistory()) {
      evidence.start();
    }
    load.start();
    awaitShardsOnBoth();
    awaitBusyWorkers();
  }

  List<Path> stateDirs() throws IOException {
    return List.of(rig.data("state-a"), rig.data("state-b"));
  }

  void addWorker() throws IOException {
    Journal journal = new Journal(rig.data("journal-" + journals.size()));
    journals.add(journal);
    Host host = rig.newHost();
    workers.add(new Member(rig.startWorker(host, journal.file()), host, journal));
  }

  /** Starts an instance that has ended again, on the same state directory. */
  void restart(InstanceProcess ended) throws IOException {
    InstanceProcess fresh = rig.startInstance(ended.stateDir());
    instances.remove(ended);
    instances.add(fresh);
  }

  /** The instance that has been running for longer. */
  InstanceProcess oldest() {
    return instances.get(0);
  }

  /** The instance with the most shards. */
  InstanceProcess busiest() {
    rig.until(
        "the gauges show every shard",
        () -> instances.stream().mapToInt(InstanceProcess::shards).sum() == Load.SHARDS);
    return Collections.max(instances, Comparator.comparingInt(InstanceProcess::shards));
  }

  InstanceProcess otherThan(InstanceProcess one) {
    return instances.get(1 - instances.indexOf(one));
  }

  InstanceProcess instance(boolean withDispatcher) {
    rig.until(
        "one instance has the dispatcher",
        () -> instances.stream().filter(InstanceProcess::hasDispatcher).count() == 1);
    return instances.get(instances.get(0).hasDispatcher() == withDispatcher ? 0 : 1);
  }

  void awaitReady() {
    rig.until(
        "both instances are ready", () -> instances.stream().allMatch(InstanceProcess::isReady));
  }

  void awaitShardsOnBoth() {
    rig.until(
        "both instances have shards",
        () -> instances.stream().allMatch(instance -> instance.isReady() && instance.shards() > 0));
  }

  /** Waits until every worker has started a job after this call. */
  void awaitBusyWorkers() {
    long since = System.currentTimeMillis();
    rig.until(
        "every worker takes jobs",
        () ->
            workers.stream()
                .allMatch(
                    worker ->
                        worker.journal().runs().stream().anyMatch(run -> run.startedAt > since)));
  }

  Stream<Journal.Run> runs() {
    return journals.stream().flatMap(journal -> journal.runs().stream());
  }

  /**
   * Waits until a probe sent after {@code since} has started from every partition of the enqueue
   * topic and from every shard. Returns how long after {@code since} the last of them started.
   */
  Duration awaitWork(long since) {
    Map<String, Long> first = new HashMap<>();
    rig.until(
        "every partition and shard is at work",
        () -> {
          runs()
              .filter(run -> run.startedAt > since)
              .forEach(
                  run -> {
                    Load.Probe probe = load.probe(run.items[0]);
                    if (probe != null && probe.sentAt() > since) {
                      first.merge("partition " + probe.partition(), run.startedAt, Math::min);
                      first.merge("shard " + run.job.shard(), run.startedAt, Math::min);
                    }
                  });
          return first.size() == 2 * Load.SHARDS;
        });
    return Duration.ofMillis(Collections.max(first.values()) - since);
  }

  /** Stops the load and waits for the gauges to show it finished. Returns whether they did. */
  boolean drain() throws InterruptedException, ExecutionException {
    load.stop();
    try {
      rig.until(
          "every item is finished",
          () ->
              items(Status.COMPLETED) + items(Status.DEAD) >= load.items()
                  && items(Status.IN_FLIGHT) + items(Status.READY) == 0
                  && items(Status.SCHEDULED) == 0);
      return true;
    } catch (ConditionTimeoutException e) {
      return false;
    }
  }

  /** By the gauges of the instances that run. */
  long items(Status status) {
    return (long)
        instances.stream()
            .flatMap(
                instance ->
                    instance.metric("sheaf_items", "status=\"" + status.label() + "\"").stream())
            .mapToDouble(Double::doubleValue)
            .sum();
  }

  @Override
  public void close() throws IOException {
    try (rig;
        evidence) {
      load.close();
    }
  }
}
