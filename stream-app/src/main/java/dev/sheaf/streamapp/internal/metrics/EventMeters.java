package dev.sheaf.streamapp.internal.metrics;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.stage.Events;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Counts what this process's stages do. Queries take {@code sum(rate())} over the instances. */
public final class EventMeters implements Events {
  /** Past this many queue names, the rest share one label, which no queue can have. */
  private static final int MAX_QUEUES = 2_000;

  private static final String OTHERS = "*";

  /**
   * How long an idle queue's series stay: long enough for several scrapes to see its last counts.
   */
  static final Duration IDLE = Duration.ofMinutes(15);

  private static final double[] ITEM_BUCKETS = {
    1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 10_000, 100_000
  };
  private static final Duration[] WAIT_BUCKETS =
      LongStream.of(
              50, 100, 250, 500, 1_000, 2_500, 5_000, 10_000, 30_000, 60_000, 300_000, 600_000,
              3_600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** All of a queue's series start together, at zero, so that a rate sees the first event. */
  private final class QueueMeters {
    final Map<Intake, Counter> enqueues = new EnumMap<>(Intake.class);
    final Map<Seal, Counter> seals = new EnumMap<>(Seal.class);
    final Map<Ending, Counter> results = new EnumMap<>(Ending.class);
    final DistributionSummary items;
    final Timer wait;
    final Counter late;
    volatile boolean used = true;

    /** Only for the thread that drops idle queues. */
    long usedAt;

    QueueMeters(String queue) {
      for (Intake intake : Intake.values()) {
        enqueues.put(intake, enqueues(queue, label(intake)));
      }
      for (Seal reason : Seal.values()) {
        seals.put(
            reason,
            counter(
                "sheaf.batches.sealed", "Batches sealed", "queue", queue, "reason", label(reason)));
      }
      for (Ending ending : Ending.values()) {
        results.put(
            ending,
            counter(
                "sheaf.results",
                "Runs, by what became of the job",
                "queue",
                queue,
                "outcome",
                label(ending)));
      }
      late = counter("sheaf.jobs.late", "Jobs handed out after their deadline", "queue", queue);
      items =
          DistributionSummary.builder("sheaf.batch.items")
              .description("Items in a batch when it is sealed")
              .tag("queue", queue)
              .serviceLevelObjectives(ITEM_BUCKETS)
              .register(registry);
      wait =
          Timer.builder("sheaf.job.wait")
              .description("Time from ready to handed out")
              .tag("queue", queue)
              .serviceLevelObjectives(WAIT_BUCKETS)
              .register(registry);
    }

    void remove() {
      Stream.of(enqueues.values(), seals.values(), results.values())
          .flatMap(Collection::stream)
          .forEach(registry::remove);
      List.of(items, wait, late).forEach(registry::remove);
    }
  }

  private final MeterRegistry registry;
  private final Map<String, QueueMeters> queues = new ConcurrentHashMap<>();

  /** Its queue label is empty: a refused enqueue's text never becomes a label. */
  private final Counter refused;

  private final SourceMeters sources;
  private final Counter replayed;
  private final Counter discarded;
  private final Counter ticksOnTime;
  private final Counter ticksLate;
  private final Map<StageKind, Counter> failures = new EnumMap<>(StageKind.class);

  public EventMeters(MeterRegistry registry) {
    this.registry = registry;
    this.sources = new SourceMeters(registry);
    this.refused = enqueues("", "rejected");
    this.replayed =
        counter("sheaf.enqueues.replayed", "Enqueues passed over because they were folded before");
    this.discarded =
        counter("sheaf.state.rebuilds", "Local copies of shards thrown away as possibly stale");
    this.ticksOnTime = ticks("on_time");
    this.ticksLate = ticks("late");
    for (StageKind stage : StageKind.values()) {
      failures.put(
          stage,
          counter(
              "sheaf.stage.failures", "Failures that a stage went on from", "stage", label(stage)));
    }
  }

  /** Removes the series of each queue that has had no event and no job here for {@link #IDLE}. */
  public void dropIdleQueues(Set<String> withJobs, long nowNanos) {
    for (String name : queues.keySet()) {
      queues.computeIfPresent(
          name,
          (unused, meters) -> {
            if (meters.used || withJobs.contains(name)) {
              meters.used = false;
              meters.usedAt = nowNanos;
            } else if (nowNanos - meters.usedAt >= IDLE.toNanos()) {
              meters.remove();
              return null;
            }
            return meters;
          });
    }
  }

  @Override
  public void failed(StageKind stage) {
    requireNonNull(failures.get(stage)).increment();
  }

  @Override
  public void replayed() {
    replayed.increment();
  }

  @Override
  public void copyDiscarded() {
    discarded.increment();
  }

  @Override
  public void enqueued(String queue, Intake intake) {
    requireNonNull(of(queue).enqueues.get(intake)).increment();
  }

  @Override
  public void refused() {
    refused.increment();
  }

  public SourceMeters sources() {
    return sources;
  }

  @Override
  public void sourced(String source, int enqueued, int rejected) {
    sources.routed(source, enqueued, rejected);
  }

  @Override
  public void ticked(boolean late) {
    (late ? ticksLate : ticksOnTime).increment();
  }

  @Override
  public void sealed(String queue, Seal reason, int items) {
    QueueMeters meters = of(queue);
    requireNonNull(meters.seals.get(reason)).increment();
    meters.items.record(items);
  }

  @Override
  public void leased(String queue, long waitedMs, boolean late) {
    QueueMeters meters = of(queue);
    meters.wait.record(waitedMs, TimeUnit.MILLISECONDS);
    if (late) {
      meters.late.increment();
    }
  }

  @Override
  public void ended(String queue, Ending ending) {
    requireNonNull(of(queue).results.get(ending)).increment();
  }

  private QueueMeters of(String queue) {
    QueueMeters meters = queues.get(queue);
    if (meters == null) {
      return queues.computeIfAbsent(queues.size() < MAX_QUEUES ? queue : OTHERS, QueueMeters::new);
    }
    if (!meters.used) {
      meters.used = true;
    }
    return meters;
  }

  private Counter ticks(String outcome) {
    return counter("sheaf.cron.ticks", "Enqueues of schedules", "outcome", outcome);
  }

  private Counter enqueues(String queue, String outcome) {
    return counter(
        "sheaf.enqueues", "Enqueues, by what became of them", "queue", queue, "outcome", outcome);
  }

  private Counter counter(String name, String description, String... tags) {
    return Counter.builder(name).description(description).tags(tags).register(registry);
  }

  private static String label(Enum<?> value) {
    return value.name().toLowerCase(Locale.ROOT);
  }
}
