package dev.sheaf.cli.internal.demo;

import static java.util.Objects.requireNonNull;

import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.protocol.internal.wire.JobView;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Prints a line for a batch as a worker gets it: for each of the first few, and then for a sample
 * and for any that is the largest of its type so far. Thread-safe.
 */
final class BatchLines {
  private static final int SHOWN_IN_FULL = 12;
  private static final int MOST_SHOWN = 24;
  private static final int MOST_WITH_NOTABLE = 34;
  private static final long SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(400);
  private static final int PAYLOAD_WIDTH = 64;

  private final Terminal terminal;
  private final Map<String, Integer> largest = new HashMap<>();
  private long seen;
  private int shown;
  private long shownAt;
  private Terminal.@Nullable OutputFailure failure;

  BatchLines(Terminal terminal) {
    this.terminal = terminal;
  }

  synchronized void show(JobView job) {
    seen++;
    long now = System.nanoTime();
    String type = job.policy().type();
    boolean notable = shown < MOST_WITH_NOTABLE && job.items() > largest.getOrDefault(type, 1);
    if (!notable && shown >= SHOWN_IN_FULL && now - shownAt < SAMPLE_NANOS) {
      return;
    }
    shownAt = now;
    if (!notable && shown >= MOST_SHOWN) {
      terminal.status("  " + Words.count(seen, "batch") + " so far");
      return;
    }
    shown++;
    largest.merge(type, job.items(), Math::max);
    String payload = new String(requireNonNull(job.payload()), StandardCharsets.UTF_8);
    try {
      terminal.print(
          "  %-10s %5s %-5s  %s"
              .formatted(
                  Words.cut(type, 30),
                  Words.number(job.items()),
                  job.items() == 1 ? "item" : "items",
                  Words.cut(payload, PAYLOAD_WIDTH)));
    } catch (Terminal.OutputFailure e) {
      failure = e;
    }
  }

  /** Says how many were left out, and starts counting anew. */
  synchronized void endSection() throws Terminal.OutputFailure {
    if (failure != null) {
      throw failure;
    }
    if (seen > shown) {
      terminal.print("  ... and " + Words.number(seen - shown) + " more");
    }
    seen = 0;
    shown = 0;
  }
}
