package dev.sheaf.bench.internal.baseline;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Graphile Worker, which runs and times itself in {@code bench/peers/graphile.cjs}. */
public final class Graphile {
  private static final String PACKAGE = "graphile-worker@0.17";

  private Graphile() {}

  /** {@code mode} is fold, single or idle. */
  public static void measure(ContenderRun run, String mode, int items)
      throws IOException, InterruptedException {
    Path bench = run.rig().root().resolve("bench");
    Path installed = Files.createDirectories(bench.resolve("target/peers"));
    if (!Files.exists(installed.resolve("node_modules/graphile-worker"))) {
      Programs.run(
          new ProcessBuilder(
              "npm",
              "install",
              "--no-package-lock",
              "--no-audit",
              "--ignore-scripts",
              "--prefix",
              installed.toString(),
              PACKAGE));
    }
    try (Postgres postgres = new Postgres()) {
      ProcessBuilder node =
          new ProcessBuilder(
              "node",
              bench.resolve("peers/graphile.cjs").toString(),
              postgres.url(),
              mode,
              String.valueOf(run.scaled(items)));
      node.environment().put("NODE_PATH", installed.resolve("node_modules").toString());
      run.report(Double.parseDouble(Programs.run(node)));
    }
  }
}
