package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Programs;
import dev.sheaf.bench.internal.rig.ServeProcess;
import dev.sheaf.bench.internal.rig.Waiting;
import java.io.IOException;
import java.time.Duration;

/** What the command costs when it has nothing to do. */
public final class Footprint {
  private Footprint() {}

  /** The CPU time of {@code sheaf serve}, in percent of a core, once its compiler has settled. */
  public static void idle(ContenderRun run) throws IOException {
    long launched = System.nanoTime();
    try (ServeProcess serve = new ServeProcess(run.rig(), run.rig().newNamespace())) {
      serve.awaitReady();
      run.figures().add("serve_start_s", (System.nanoTime() - launched) / 1e9);
      Waiting.pause(Duration.ofMillis(run.scaled(60_000)));
      for (int pass = 0; pass < 3; pass++) {
        Duration before = serve.cpuTime();
        long start = System.nanoTime();
        Waiting.pause(Duration.ofMillis(run.scaled(10_000)));
        run.report(100.0 * serve.cpuTime().minus(before).toNanos() / (System.nanoTime() - start));
      }
    }
  }

  public static void help(ContenderRun run) throws IOException, InterruptedException {
    long start = System.nanoTime();
    String text =
        Programs.run(new ProcessBuilder(run.rig().root().resolve("sheaf").toString(), "--help"));
    run.report((System.nanoTime() - start) / 1e6);
    if (!text.contains("enqueue")) {
      throw new IllegalStateException("sheaf --help does not list the commands");
    }
  }
}
