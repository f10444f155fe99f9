package dev.sheaf.worker.internal.work;

import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;

/** A worker's own metrics. Workers of one pool that share a registry add up. */
final class WorkerMeters {
  /** Past this many queue names, the rest share one label, which no queue can have. */
  private static final int MAX_QUEUES = 2_000;

  private static final String OTHERS = "*";
  private static final List<String> OUTCOMES =
      List.of("done", "failed", "snoozed", "throttled", "killed", "handed_back");
  private static final Duration[] TIME_BUCKETS =
      LongStream.of(5, 25, 100, 250, 500, 1_000, 2_500, 10_000, 60_000, 600_000, 3_600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  private record Recorders(Timer time, Map<String, Counter> outcomes) {}

  /** A registry keeps only the first gauge of a name and pool, so its value is shared. */
  private static final Map<MeterRegistry, Map<String, AtomicInteger>> BUSY = new WeakHashMap<>();

  private final MeterRegistry registry;
  private final String pool;
  private final AtomicInteger busy;
  private final Counter crashes;
  private final Map<String, Recorders> recorders = new ConcurrentHashMap<>();

  WorkerMeters(MeterRegistry registry, String pool) {
    this.registry = registry;
    this.pool = pool;
    synchronized (BUSY) {
      busy =
          BUSY.computeIfAbsent(registry, unused -> new HashMap<>())
              .computeIfAbsent(pool, unused -> new AtomicInteger());
    }
    Gauge.builder("sheaf.worker.busy.slots", busy, AtomicInteger::get)
        .description("Slots that are running a handler")
        .tag("pool", pool)
        .register(registry);
    crashes =
        Counter.builder("sheaf.worker.crashes")
            .description("Workers that stopped because they could not go on")
            .tag("pool", pool)
            .register(registry);
  }

  void crashed() {
    crashes.increment();
  }

  void started() {
    busy.incrementAndGet();
  }

  void finished(String queue, Result.Report report, long nanos) {
    busy.decrementAndGet();
    count(queue, report).time.record(nanos, TimeUnit.NANOSECONDS);
  }

  /** For a job that ended before its handler began. */
  void unfetched(String queue, Result.Report report) {
    count(queue, report);
  }

  private Recorders count(String queue, Result.Report report) {
    boolean named = recorders.size() < MAX_QUEUES || recorders.containsKey(queue);
    Recorders series = recorders.computeIfAbsent(named ? queue : OTHERS, this::register);
    Objects.requireNonNull(series.outcomes.get(label(report))).increment();
    return series;
  }

  private static String label(Result.Report report) {
    if (!(report instanceof Outcome outcome)) {
      return "handed_back";
    }
    return switch (outcome.kind()) {
      case DONE -> outcome.verdicts().retry().isEmpty() ? "done" : "failed";
      case FAILED -> "failed";
      case SNOOZED -> "snoozed";
      case THROTTLED, TENANT_THROTTLED -> "throttled";
      case KILLED -> "killed";
    };
  }

  /** All of a queue's outcomes start together, at zero, so that a rate sees the first failure. */
  private Recorders register(String queue) {
    Tags tags = Tags.of("pool", pool, "queue", queue);
    Map<String, Counter> outcomes = new HashMap<>();
    for (String outcome : OUTCOMES) {
      outcomes.put(
          outcome,
          Counter.builder("sheaf.worker.outcomes")
              .description("Runs, by how they ended")
              .tags(tags.and("outcome", outcome))
              .register(registry));
    }
    return new Recorders(
        Timer.builder("sheaf.worker.handler")
            .description("Time in handlers")
            .tags(tags)
            .serviceLevelObjectives(TIME_BUCKETS)
            .register(registry),
        outcomes);
  }
}
