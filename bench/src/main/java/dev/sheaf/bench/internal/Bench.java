package dev.sheaf.bench.internal;

import dev.sheaf.bench.internal.report.Figures;
import dev.sheaf.bench.internal.report.Report;
import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/**
 * The command behind {@code bench/run}. Figures go to standard output, progress to standard error.
 */
@CommandLine.Command(
    name = "bench/run",
    sortOptions = false,
    description =
        "Measures Sheaf beside its baselines, on an embedded broker. Exits with 1 if a run failed.")
public final class Bench implements Callable<Integer> {
  /** Of the run that lets the compiler warm up, and whose figures are dropped. */
  private static final double WARM_UP_SCALE = 0.4;

  @CommandLine.Spec CommandLine.Model.CommandSpec command;

  @Option(
      names = "--quick",
      description = "Half the size, and only throughput and latency unless --only names others.")
  boolean quick;

  @Option(names = "--json", description = "Print one JSON object in place of the table.")
  boolean json;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "KEY",
      description =
          "Keys, or the groups throughput, latency, peers, busy, deadlines, isolation, disk, limits, latest, resends, traces, large, sources, crons, heap, state, dispatcher, flow and footprint.")
  List<String> only = List.of();

  @Option(
      names = "--peers",
      description = "Also run Graphile Worker, which needs Node.js, npm and PostgreSQL.")
  boolean peers;

  @Option(
      names = "--jfr",
      description = "Write a flight recording of each key's last run to bench/target/jfr.")
  boolean jfr;

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Timed runs of each contender. Default: 3.")
  int runs = 3;

  @Option(
      names = "--scale",
      paramLabel = "X",
      description = "Multiplies the size of each run. Default: 1.")
  double scale = 1;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private final Map<String, Figures> byContender = new LinkedHashMap<>();
  private final Set<String> failed = new LinkedHashSet<>();

  public static void main(String[] arguments) {
    Runtime.getRuntime()
        .addShutdownHook(
            new Thread(
                () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroy)));
    System.exit(new CommandLine(new Bench()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Map<String, List<Contender>> groups =
        chosen().stream()
            .collect(
                Collectors.groupingBy(Contender::group, LinkedHashMap::new, Collectors.toList()));
    double size = quick ? scale / 2 : scale;
    try (Rig rig = new Rig(Path.of(System.getProperty("sheaf.root", ".")).toAbsolutePath())) {
      for (List<Contender> group : groups.values()) {
        for (int round = 0; round <= runs; round++) {
          for (Contender contender : group) {
            if (!contender.repeatsItself() || round == runs) {
              run(rig, contender, round, round == 0 ? size * WARM_UP_SCALE : size);
            }
          }
        }
      }
    }
    // The runs that a contender survived would flatter it.
    Figures figures = new Figures();
    byContender.keySet().removeAll(failed);
    byContender.values().forEach(figures::addAll);
    Report report = new Report(figures, Catalog.targets(), List.copyOf(failed));
    System.out.println(json ? report.json() : report.table());
    return failed.isEmpty() ? 0 : 1;
  }

  private List<Contender> chosen() {
    if (runs < 1 || !(scale > 0)) {
      throw new CommandLine.ParameterException(
          command.commandLine(), "--runs and --scale must be above 0");
    }
    List<String> names = new ArrayList<>(only);
    if (only.isEmpty()) {
      names.addAll(
          quick
              ? Catalog.QUICK_GROUPS
              : Catalog.CONTENDERS.stream()
                  .map(Contender::group)
                  .filter(group -> !group.equals(Catalog.PEERS))
                  .toList());
    }
    if (peers) {
      names.add(Catalog.PEERS);
    }
    try {
      return Catalog.named(names);
    } catch (IllegalArgumentException e) {
      throw new CommandLine.ParameterException(command.commandLine(), e.getMessage(), e);
    }
  }

  private void run(Rig rig, Contender contender, int round, double size)
      throws IOException, ExecutionException, InterruptedException {
    Path profile =
        jfr
            ? Files.createDirectories(rig.root().resolve("bench/target/jfr"))
                .resolve(contender.key() + ".jfr")
            : null;
    ContenderRun run = new ContenderRun(rig, contender.key(), size, profile, new Figures());
    String name = round == 0 ? "warm-up" : "run " + round;
    long start = System.nanoTime();
    try {
      contender.body().measure(run);
      System.err.printf(
          "%s (%d s): %s%n",
          name, Duration.ofNanos(System.nanoTime() - start).toSeconds(), run.figures());
      if (round > 0) {
        byContender.computeIfAbsent(contender.key(), key -> new Figures()).addAll(run.figures());
      }
    } catch (Exception e) {
      failed.add(contender.key());
      System.err.println(name + " of " + contender.key() + " failed: " + e);
    }
    rig.clear();
  }
}
