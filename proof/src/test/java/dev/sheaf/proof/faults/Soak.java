package dev.sheaf.proof.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Status;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * Many items and many kills. One instance and some workers live through all of it, and their memory
 * must level off: the instance takes over the other's shards in every round. A whole history would
 * not fit the heap, so the items are accounted for by the handlers' journals alone.
 */
final class Soak implements AutoCloseable {
  private static final long ITEMS = 20_000_000;
  private static final int ROUNDS = 50;

  /** With fewer, a backlog would grow, and the caches with it. */
  private static final int LASTING_WORKERS = 2;

  private static final int WORKER_KILLS_IN_ROUND = 3;

  /** How much more memory the last quarter of the rounds may take than the second. */
  private static final double FLAT = 1.1;

  private final ProcessCluster cluster;
  private final List<Long> instanceMegabytes = new ArrayList<>();
  private final List<Long> workerMegabytes = new ArrayList<>();

  Soak(Path directory) throws IOException {
    cluster = new ProcessCluster(directory, Setup.SOAK);
  }

  /** Returns its figures. */
  String run() throws Exception {
    cluster.start();
    InstanceProcess survivor = cluster.oldest();
    Child oldWorker = cluster.workers.get(0).process();
    int kills = 0;
    for (int round = 1; round <= ROUNDS; round++) {
      for (int i = 0; i < WORKER_KILLS_IN_ROUND; i++, kills++) {
        cluster.workers.remove(LASTING_WORKERS).process().kill();
        cluster.addWorker();
      }
      cluster.awaitShardsOnBoth();
      InstanceProcess victim = cluster.otherThan(survivor);
      victim.process().kill();
      kills++;
      cluster.rig.until("the survivor has every shard", () -> survivor.shards() == Load.SHARDS);
      cluster.restart(victim);
      long due = ITEMS * round / ROUNDS;
      cluster.rig.until("the load goes on", () -> cluster.load.items() >= due);
      instanceMegabytes.add(survivor.process().residentMegabytes());
      workerMegabytes.add(oldWorker.residentMegabytes());
      System.err.printf(
          "Round %d: %,d items, %,d ready; %d MB and %d MB%n",
          round,
          cluster.load.items(),
          cluster.items(Status.READY),
          instanceMegabytes.get(round - 1),
          workerMegabytes.get(round - 1));
    }
    cluster.load.stop();
    cluster.awaitReady();
    account();
    return String.format(
        Locale.ROOT,
        "Soak: %,d items and %d kills; none lost or folded twice. Resident MB at most, by quarter:"
            + " instance %s, worker %s%n",
        cluster.load.items(),
        kills,
        flat(instanceMegabytes),
        flat(workerMegabytes));
  }

  @Override
  public void close() throws IOException {
    cluster.close();
  }

  private void account() {
    cluster.rig.until(
        "every item has run, and no job is left",
        () ->
            unfinished().findAny().isEmpty()
                && cluster.items(Status.READY)
                        + cluster.items(Status.IN_FLIGHT)
                        + cluster.items(Status.SCHEDULED)
                    == 0);
    BitSet folded = new BitSet();
    Set<JobId> jobs = new HashSet<>();
    cluster
        .runs()
        .filter(run -> jobs.add(run.job))
        .flatMapToLong(run -> LongStream.of(run.items))
        .forEach(
            item -> {
              if (folded.get((int) item)) {
                throw new AssertionError("item " + item + " was folded twice");
              }
              folded.set((int) item);
            });
  }

  private LongStream unfinished() {
    BitSet done = new BitSet();
    cluster
        .runs()
        .filter(run -> run.end == Journal.End.DONE)
        .flatMapToLong(run -> LongStream.of(run.items))
        .forEach(item -> done.set((int) item));
    return LongStream.rangeClosed(1, cluster.load.items())
        .filter(item -> !done.get((int) item) && !Load.isPoison(item));
  }

  private static List<Long> flat(List<Long> samples) {
    List<Long> most = new ArrayList<>(List.of(0L, 0L, 0L, 0L));
    for (int i = 0; i < samples.size(); i++) {
      int quarter = 4 * i / samples.size();
      most.set(quarter, Math.max(most.get(quarter), samples.get(i)));
    }
    assertThat(most.get(3))
        .as("resident MB by quarter: %s", most)
        .isLessThan((long) (FLAT * most.get(1)));
    return most;
  }
}
