package dev.sheaf.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Puts each state directory of a cluster that has not started on a disk that can be filled. */
final class FullDisks implements AutoCloseable {
  /** Of large jobs: three times what makes each shard's store write to its disk. */
  private static final int MOST_ROUNDS = 100;

  private final ProcessCluster cluster;
  private final ProcessFaults faults;
  private final Map<Path, Disk> disks = new HashMap<>();

  FullDisks(ProcessCluster cluster, ProcessFaults faults, Sandbox sandbox) throws IOException {
    this.cluster = cluster;
    this.faults = faults;
    for (Path stateDir : cluster.stateDirs()) {
      disks.put(stateDir, new Disk(sandbox, stateDir));
    }
  }

  /**
   * The instance must stop and say why, and the other take over. A store writes to its disk only
   * once it has 8 MB in memory, so large jobs join the load until then.
   */
  void fillUnder(InstanceProcess victim) throws Exception {
    Child process = victim.process();
    cluster.rig.until("the instance has shards to lose", () -> victim.shards() > 0);
    ProcessFaults.logShards(victim);
    process.expectEnd();
    AtomicInteger rounds = new AtomicInteger();
    cluster.rig.until(
        "the instance with the full disk stops",
        () -> {
          // Again each time, since the instance may have deleted a file.
          disks.get(victim.stateDir()).fill();
          if (victim.isReady() && rounds.getAndIncrement() < MOST_ROUNDS) {
            cluster.load.sendLargeJobs();
          }
          return !process.isAlive();
        });
    long at = ProcessFaults.now();
    assertThat(process.awaitExit()).as("exit status with a full disk").isEqualTo(1);
    assertThat(process.output().lines().filter(line -> line.startsWith("sheaf: ")))
        .singleElement()
        .asString()
        .contains(victim.stateDir() + " is full");
    faults.note(ProcessFault.DISK_FULL, at);
  }

  void freeAndRestart(InstanceProcess stopped) throws IOException {
    disks.get(stopped.stateDir()).free();
    cluster.restart(stopped);
    cluster.awaitReady();
  }

  @Override
  public void close() throws IOException {
    for (Disk disk : disks.values()) {
      disk.close();
    }
  }
}
