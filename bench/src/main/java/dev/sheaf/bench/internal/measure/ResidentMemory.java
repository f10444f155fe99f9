package dev.sheaf.bench.internal.measure;

import dev.sheaf.bench.internal.rig.ContenderRun;
import dev.sheaf.bench.internal.rig.Crew;
import dev.sheaf.bench.internal.rig.Loader;
import dev.sheaf.bench.internal.rig.Programs;
import dev.sheaf.bench.internal.rig.ServeProcess;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Workload;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where the resident memory of {@code sheaf serve} goes, in MB, after it has stored a backlog
 * larger than all of its caches, and handed that out. The whole heap is resident from the start.
 */
public final class ResidentMemory {
  private static final int HEAP_MB = 1_024;
  private static final Pattern COMMITTED =
      Pattern.compile("Total: reserved=\\d+MB, committed=(\\d+)MB");

  private ResidentMemory() {}

  public static void measure(ContenderRun run, Workload workload, int size)
      throws IOException, InterruptedException {
    KafkaClients kafka = run.rig().newNamespace();
    String flags =
        "-Xms%1$dm -Xmx%1$dm -XX:+AlwaysPreTouch -XX:NativeMemoryTracking=summary"
            .formatted(HEAP_MB);
    int items = run.scaled(size);
    try (ServeProcess serve = new ServeProcess(run.rig(), kafka, flags);
        Crew crew = new Crew(kafka)) {
      serve.awaitReady();
      try (Loader loader = new Loader(kafka)) {
        loader.load(0, items, workload::text).release();
      }
      serve.awaitTakenIn(items);
      Tally tally = new Tally();
      crew.add(workload, tally);
      tally.await(items);
      double peak = serve.peakMegabytes().orElseThrow();
      long jvm = committedMegabytes(serve);
      run.report(peak);
      run.figures().add("resident_jvm_beside_heap_mb", (double) jvm - HEAP_MB);
      run.figures().add("resident_native_mb", peak - jvm);
    }
  }

  private static long committedMegabytes(ServeProcess serve)
      throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String summary =
        Programs.run(
            new ProcessBuilder(
                jcmd, String.valueOf(serve.pid()), "VM.native_memory", "summary", "scale=MB"));
    Matcher total = COMMITTED.matcher(summary);
    if (!total.find()) {
      throw new IOException("jcmd gave no total: " + summary);
    }
    return Long.parseLong(total.group(1));
  }
}
