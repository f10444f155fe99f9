package dev.sheaf.bench.internal.rig;

import dev.sheaf.bench.internal.report.Figures;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.text.ParseException;
import java.util.stream.Stream;
import jdk.jfr.Configuration;
import jdk.jfr.Recording;
import org.jspecify.annotations.Nullable;

/**
 * One run of one contender.
 *
 * @param scale multiplies its counts and its durations
 * @param profile where to write a flight recording of the timed part, if anywhere
 */
public record ContenderRun(
    Rig rig, String key, double scale, @Nullable Path profile, Figures figures) {
  public int scaled(int count) {
    return (int) Math.max(1, Math.round(count * scale));
  }

  public void report(double value) {
    figures.add(key, value);
  }

  /**
   * Reports the items a second, and the CPU time for each: of this JVM, and of its stream thread.
   */
  public void reportRate(int items, Runnable work) throws IOException, ParseException {
    profiled(
        () -> {
          long process = processCpuNanos();
          long stream = streamCpuNanos();
          long start = System.nanoTime();
          work.run();
          report(items * 1e9 / (System.nanoTime() - start));
          figures.add(key + "_cpu_us", (processCpuNanos() - process) / 1e3 / items);
          figures.add(key + "_stream_cpu_us", (streamCpuNanos() - stream) / 1e3 / items);
        });
  }

  public void profiled(Runnable work) throws IOException, ParseException {
    if (profile == null) {
      work.run();
      return;
    }
    try (Recording recording = new Recording(Configuration.getConfiguration("profile"))) {
      recording.start();
      work.run();
      recording.dump(profile);
    }
  }

  private static long processCpuNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  private static long streamCpuNanos() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return Stream.of(threads.getThreadInfo(threads.getAllThreadIds()))
        .filter(thread -> thread != null && thread.getThreadName().matches(".*-StreamThread-\\d+"))
        .mapToLong(thread -> threads.getThreadCpuTime(thread.getThreadId()))
        .sum();
  }
}
