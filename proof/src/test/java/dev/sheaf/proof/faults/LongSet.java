package dev.sheaf.proof.faults;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.function.ThrowingConsumer;

/**
 * The long set of faults, which {@code proof/faults} runs. It prints its figures, and ends with
 * status 1 if a check fails or a target is missed. The arguments are a directory for logs and data,
 * and the parts to run if not all.
 */
public final class LongSet {
  private static final List<String> SANDBOXED_PARTS =
      List.of("cut-instances", "cut-workers", "full-disk");
  private static final List<String> PARTS =
      Stream.concat(
              Stream.of("one-broker", "standby", "three-brokers", "sources", "soak"),
              SANDBOXED_PARTS.stream())
          .toList();
  private static final int KILLS = 20;
  private static final int CRASHES = 4;
  private static final int STANDBY_KILLS = 8;
  private static final int WORKER_ROUNDS = 4;

  /** Longer than a lease, and than an instance's session and its transaction put together. */
  private static final Duration SHORTEST_CUT = Duration.ofSeconds(20);

  private final FaultFigures figures = new FaultFigures();
  private final List<String> missed = new ArrayList<>();
  private Sandbox sandbox;

  private LongSet() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    List<String> parts = args.length > 1 ? List.of(args).subList(1, args.length) : PARTS;
    if (!PARTS.containsAll(parts)) {
      System.err.println("The parts are " + String.join(", ", PARTS) + "; not " + parts);
      System.exit(2);
    }
    LongSet set = new LongSet();
    if (Sandbox.isInside()) {
      set.sandbox = Sandbox.enter();
    } else if (parts.stream().anyMatch(SANDBOXED_PARTS::contains)) {
      String obstacle = Sandbox.obstacle().orElse(null);
      if (obstacle == null) {
        System.exit(runInSandbox(args));
      }
      String unmet = parts.stream().filter(SANDBOXED_PARTS::contains).toList() + ": " + obstacle;
      if (Sandbox.maySkip()) {
        System.err.println("SKIPPED " + unmet);
      } else {
        set.missed.add(unmet + ", and CI skips no test");
      }
      parts = parts.stream().filter(part -> !SANDBOXED_PARTS.contains(part)).toList();
    }
    long start = System.nanoTime();
    for (String part : parts) {
      set.attempt(part, () -> set.run(part, Path.of(args[0], part)));
    }
    System.out.print(set.figures.markdown());
    System.err.printf("Took %d s.%n", Duration.ofNanos(System.nanoTime() - start).toSeconds());
    set.missed.addAll(set.figures.missedTargets());
    set.missed.forEach(miss -> System.err.println("FAILED: " + miss));
    System.exit(set.missed.isEmpty() ? 0 : 1);
  }

  /** Starts this program again in a sandbox, and returns its exit status. */
  private static int runInSandbox(String[] args) throws IOException, InterruptedException {
    List<String> flags = ManagementFactory.getRuntimeMXBean().getInputArguments();
    return Tether.jvm(Sandbox.launcher(), flags, LongSet.class, List.of(args))
        .redirectOutput(Redirect.INHERIT)
        .redirectError(Redirect.INHERIT)
        .start()
        .waitFor();
  }

  private void run(String part, Path directory) throws Exception {
    switch (part) {
      case "one-broker" -> oneBroker(directory);
      case "three-brokers" -> threeBrokers(directory);
      case "standby" -> standby(directory);
      case "soak" -> soak(directory);
      case "sources" -> sources(directory);
      case "cut-instances" -> sandboxed("Cut instances", directory, LongSet::cutInstances);
      case "cut-workers" -> sandboxed("Cut workers", directory, LongSet::cutWorkers);
      case "full-disk" -> sandboxed("Full disk", directory, LongSet::fillDisks);
      default -> throw new IllegalArgumentException(part);
    }
  }

  /** A part that fails is reported at the end. What it did to the cluster is still checked. */
  private void attempt(String title, Executable part) {
    System.err.printf("%tT %s%n", System.currentTimeMillis(), title);
    try {
      part.execute();
    } catch (Throwable e) {
      e.printStackTrace();
      missed.add(title + ": " + e);
    }
  }

  private void oneBroker(Path directory) throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(directory, Setup.ONE_BROKER)) {
      ProcessFaults faults = new ProcessFaults(cluster);
      cluster.start();
      attempt("Faults of workers", () -> strikeWorkers(faults));
      attempt("Faults of the broker", () -> strikeTheBroker(faults));
      attempt("Faults of instances", () -> strikeInstances(cluster, faults));
      while (cluster.load.items() < Load.BULK) {
        long next = Math.min(Load.BULK, cluster.load.items() + 10_000);
        cluster.rig.until("the load goes on", () -> cluster.load.items() >= next);
      }
      figures.add("One broker", Findings.of(cluster, faults));
      int kills = faults.kills.values().stream().mapToInt(Integer::intValue).sum();
      if (kills < KILLS) {
        missed.add("only " + kills + " kills");
      }
    }
  }

  private static void strikeWorkers(ProcessFaults faults) throws Exception {
    for (int i = 0; i < WORKER_ROUNDS; i++) {
      faults.killAndFreezeWorkers();
    }
  }

  private static void strikeTheBroker(ProcessFaults faults) throws Exception {
    faults.loseTheBroker(true);
    faults.loseTheBroker(false);
  }

  /**
   * An instance that comes back may get no shard for a minute, while it catches up. So a fault goes
   * for an instance that has something to lose, and waits for that only where it must.
   */
  private static void strikeInstances(ProcessCluster cluster, ProcessFaults faults)
      throws Exception {
    faults.killWorker();
    faults.killInstance(cluster.instance(true), false);
    faults.killWorker();
    faults.freezeInstance(cluster.instance(true));
    cluster.awaitShardsOnBoth();
    faults.killWorker();
    faults.freezeInstance(cluster.instance(false));
    cluster.awaitShardsOnBoth();
    faults.killWorker();
    faults.killInstance(cluster.instance(false), false);
    for (int i = 0; i < CRASHES; i++) {
      faults.killAndRestart(cluster.busiest());
    }
    faults.rollingRestart();
    faults.killInstance(cluster.busiest(), true);
    faults.killTheInstanceWithState();
    cluster.awaitBusyWorkers();
    faults.killEverything();
  }

  private void threeBrokers(Path directory) throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(directory, Setup.THREE_BROKERS)) {
      ProcessFaults faults = new ProcessFaults(cluster);
      cluster.start();
      faults.killAndFreezeWorkers();
      faults.killInstance(cluster.instance(true), false);
      faults.loseOneOfThreeBrokers();
      faults.killAndRestart(cluster.busiest());
      figures.add("Three brokers", Findings.of(cluster, faults));
    }
  }

  private void standby(Path directory) throws Exception {
    try (ProcessCluster cluster = new ProcessCluster(directory, Setup.STANDBY)) {
      ProcessFaults faults = new ProcessFaults(cluster);
      cluster.start();
      for (int i = 0; i < STANDBY_KILLS; i++) {
        faults.killBesideStandby(i % 2 == 0);
      }
      figures.add("Standby", Findings.of(cluster, faults));
    }
  }

  private static void soak(Path directory) throws Exception {
    try (Soak soak = new Soak(directory)) {
      System.out.println(soak.run());
    }
  }

  private static void sources(Path directory) throws Exception {
    try (SourceFaults faults = new SourceFaults(directory, Setup.ONE_BROKER)) {
      faults.start();
      faults.addPartitions();
      faults.remakeTopic();
      faults.loseTheRegistry();
      faults.killDuringBackfill(500_000);
      faults.killDuringBackfill(500_000);
      faults.freezeDuringBackfill(500_000);
      System.err.printf("The source took %d records, each once and in order.%n", faults.records());
    }
  }

  private void sandboxed(String title, Path directory, ThrowingConsumer<Site> faults)
      throws Exception {
    try (Site site = new Site(sandbox, directory, Setup.SANDBOXED, SHORTEST_CUT)) {
      site.cluster.start();
      attempt(title, () -> faults.accept(site));
      figures.add(title, site.findings());
    }
  }

  /** Each cut is of the instance that took over in the last, so the one that came back must too. */
  private static void cutInstances(Site site) throws Exception {
    InstanceProcess victim = site.cluster.instance(true);
    for (Cuts.Way way : Cuts.Way.values()) {
      site.cuts.cutInstance(victim, way);
      victim = site.cluster.otherThan(victim);
    }
  }

  private static void cutWorkers(Site site) throws Exception {
    for (Cuts.Way way : Cuts.Way.values()) {
      site.cuts.cutWorker(way);
    }
  }

  private static void fillDisks(Site site) throws Exception {
    InstanceProcess first = site.cluster.instance(true);
    InstanceProcess second = site.cluster.otherThan(first);
    site.fullDisks.fillUnder(first);
    site.fullDisks.freeAndRestart(first);
    // The first must now run every shard, from what the full disk left of its state.
    site.fullDisks.fillUnder(second);
    site.fullDisks.freeAndRestart(second);
  }
}
