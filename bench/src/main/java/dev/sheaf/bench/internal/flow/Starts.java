package dev.sheaf.bench.internal.flow;

import dev.sheaf.bench.internal.rig.PushWorkload;
import dev.sheaf.bench.internal.rig.Waiting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** Every start of a handler, repeats included, in order. A start is named by its place. */
final class Starts {
  /** The quarter second in the promise of rate × (T + 0.25 s) + burst. */
  private static final double BUNCHING_S = 0.25;

  private record Start(long nanos, int item) {}

  private final List<Start> all = new ArrayList<>();
  private final LongSupplier nanoTime;

  Starts() {
    this(System::nanoTime);
  }

  Starts(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
  }

  /** Notes the start of the job with these device ids. */
  void note(List<String> devices) {
    note(PushWorkload.item(devices.get(0)));
  }

  synchronized void note(int item) {
    all.add(new Start(nanoTime.getAsLong(), item));
  }

  synchronized int count() {
    return all.size();
  }

  /** Waits for this many more starts. */
  void awaitMore(int starts) {
    Waiting.forCount("jobs started", (long) count() + starts, Duration.ofMillis(5), this::count);
  }

  /** Counts the starts from now until {@code window} has passed, and returns them by the second. */
  double perSecond(Duration window) {
    int before = count();
    long start = System.nanoTime();
    Waiting.pause(window);
    return (count() - before) * 1e9 / (System.nanoTime() - start);
  }

  /** The items of the starts from place {@code from} on. */
  synchronized IntStream items(int from) {
    return IntStream.of(since(from).stream().mapToInt(Start::item).toArray());
  }

  /**
   * The most by which the starts of any span pass what a rate with the default burst allows. It is
   * negative if every span stays below.
   */
  synchronized double excess(int from, int perSecond) {
    double ahead = 0;
    double worst = 0;
    long last = all.get(from).nanos;
    for (Start start : since(from)) {
      ahead = Math.max(0, ahead - perSecond * (start.nanos - last) / 1e9) + 1;
      worst = Math.max(worst, ahead);
      last = start.nanos;
    }
    return worst - perSecond * BUNCHING_S - Math.max(1, perSecond / 10);
  }

  synchronized double longestGapSeconds(int from) {
    return IntStream.range(from + 1, all.size())
        .mapToDouble(place -> (all.get(place).nanos - all.get(place - 1).nanos) / 1e9)
        .max()
        .orElse(0);
  }

  private List<Start> since(int from) {
    return all.subList(from, all.size());
  }
}
