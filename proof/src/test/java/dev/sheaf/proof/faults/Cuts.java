package dev.sheaf.proof.faults;

import static dev.sheaf.proof.faults.ProcessFaults.now;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.wire.JobId;
import java.io.IOException;
import java.time.Duration;

/** Network partitions between one process and the broker. The process runs on all the while. */
final class Cuts {
  private static final int MOST_HOLDS = 20;

  /** Which packets are dropped. */
  enum Way {
    BOTH,
    TO_BROKER,
    FROM_BROKER
  }

  private final ProcessCluster cluster;
  private final ProcessRig rig;
  private final ProcessFaults faults;
  private final Network network;
  private final Duration shortest;

  /** A cut lasts until the victim's work has moved elsewhere, and for at least {@code shortest}. */
  Cuts(ProcessCluster cluster, ProcessFaults faults, Network network, Duration shortest) {
    this.shortest = shortest;
    this.cluster = cluster;
    this.rig = cluster.rig;
    this.faults = faults;
    this.network = network;
  }

  /**
   * The other instance takes every shard. When the cut heals, TCP delivers what the victim wrote
   * for those shards meanwhile, and none of that may count.
   */
  void cutInstance(InstanceProcess victim, Way way) throws IOException {
    InstanceProcess other = cluster.otherThan(victim);
    rig.until("the instance has shards to lose", () -> victim.shards() > 0);
    ProcessFaults.logShards(victim);
    long at = cut(victim.host(), way);
    faults.note(ProcessFault.INSTANCE_CUT, at);
    rig.until("the other instance runs every shard", () -> other.shards() == Load.SHARDS);
    rig.until("the instance says that it is not ready", () -> victim.status("/ready") == 503);
    long healed = healAfter(at);
    cluster.awaitReady();
    noteHealed(ProcessFault.INSTANCE_HEALED, healed);
    cluster.awaitWork(now());
  }

  /** The worker runs a job that does not end. It must give that up before another starts it. */
  void cutWorker(Way way) throws Exception {
    Hold hold = holdDeliveredOnce();
    Journal.Run first = hold.running().get(0);
    ProcessCluster.Member victim =
        cluster.workers.stream().filter(w -> w.journal() == first.worker).findAny().orElseThrow();
    long at = cut(victim.host(), way);
    faults.strikes.add(new ProcessFaults.Strike(ProcessFault.WORKER_CUT, victim.journal(), at));
    rig.until("the job runs elsewhere", () -> cluster.runs().anyMatch(run -> run.follows(first)));
    Journal.Run second = cluster.runs().filter(run -> run.follows(first)).findAny().orElseThrow();
    assertThat(first.end).as("the end of the cut-off run").isEqualTo(Journal.End.INTERRUPTED);
    assertThat(first.endedAt).as("the time of that end").isLessThanOrEqualTo(second.startedAt);
    long healed = healAfter(at);
    cluster.awaitBusyWorkers();
    noteHealed(ProcessFault.WORKER_HEALED, healed);
    // What the victim says of the job, now that it is heard, must not disturb the second run.
    assertThat(hold.running()).as("runs of the held job").containsExactly(second);
    hold.release();
  }

  /**
   * While mailboxes move, a job may be sent again and its first delivery still be run. Such a
   * repeat is allowed, and would be taken for the cut's doing.
   */
  private Hold holdDeliveredOnce() throws Exception {
    for (int tries = 0; tries < MOST_HOLDS; tries++) {
      Hold hold = new Hold(cluster, 1);
      JobId job = hold.running().get(0).job;
      rig.until("the delivery is seen", () -> cluster.evidence.deliveries().containsKey(job));
      if (cluster.evidence.deliveries().get(job).size() == 1) {
        return hold;
      }
      hold.release();
    }
    throw new AssertionError(MOST_HOLDS + " held jobs were each delivered twice, with no fault");
  }

  /** Returns the time from which packets are dropped. */
  private long cut(Host host, Way way) throws IOException {
    if (way != Way.FROM_BROKER) {
      network.drop(host, rig.brokerHost());
    }
    if (way != Way.TO_BROKER) {
      network.drop(rig.brokerHost(), host);
    }
    System.err.printf("%tT cut %s: %s%n", now(), host.address(), way);
    return now();
  }

  /** Returns the time of the healing. */
  private long healAfter(long cutAt) throws IOException {
    rig.until("the cut has lasted long enough", () -> now() >= cutAt + shortest.toMillis());
    network.heal();
    return now();
  }

  private void noteHealed(ProcessFault fault, long at) {
    faults.note(fault, at, Duration.ofMillis(now() - at));
  }
}
