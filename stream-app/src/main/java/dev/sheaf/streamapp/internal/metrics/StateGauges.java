package dev.sheaf.streamapp.internal.metrics;

import dev.sheaf.client.internal.query.QueueTotals;
import dev.sheaf.engine.internal.dispatch.Dispatcher;
import dev.sheaf.engine.internal.shard.Shard;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.protocol.internal.wire.WaitReason;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Publishes the state of the shards and the dispatcher as gauges. An instance shows only those that
 * run in it, so a gauge summed over the instances is the figure for the whole service.
 */
public final class StateGauges {
  private final GaugeFamily jobs;
  private final GaugeFamily items;
  private final GaugeFamily overdue;
  private final GaugeFamily slotsNeeded;
  private final GaugeFamily workers;
  private final GaugeFamily workerSlots;
  private final GaugeFamily intakeLag;
  private final GaugeFamily intakeDelay;
  private final GaugeFamily setAside;
  private final GaugeFamily cronEntries;
  private final GaugeFamily held;
  private final GaugeFamily ready;
  private final GaugeFamily paused;
  private final GaugeFamily queueWorkers;
  private final GaugeFamily shardsActive;
  private final GaugeFamily dispatcherActive;

  /** Pools that have had workers, so that losing the last one shows as 0. */
  private final Set<String> pools = new LinkedHashSet<>(Set.of(Topics.DEFAULT_POOL));

  private volatile Set<String> queuesWithJobs = Set.of();

  public StateGauges(MeterRegistry registry, int shards) {
    jobs = new GaugeFamily(registry, "sheaf.jobs", "Jobs, by status");
    items = new GaugeFamily(registry, "sheaf.items", "Items in those jobs");
    overdue =
        new GaugeFamily(
            registry,
            "sheaf.overdue.seconds",
            "How far the worst waiting job is past its deadline");
    slotsNeeded =
        new GaugeFamily(
            registry, "sheaf.slots.needed", "Worker slots that it takes to meet every deadline");
    workers = new GaugeFamily(registry, "sheaf.workers", "Workers that ask for jobs");
    workerSlots =
        new GaugeFamily(registry, "sheaf.worker.slots", "Jobs that those workers can run at once");
    intakeLag = new GaugeFamily(registry, "sheaf.intake.lag", "Enqueue records not yet folded");
    intakeDelay =
        new GaugeFamily(
            registry,
            "sheaf.intake.delay.seconds",
            "How long the enqueues folded lately had waited, at worst");
    setAside =
        new GaugeFamily(
            registry, "sheaf.set.aside.records", "Records that shards could not apply, and keep");
    held =
        new GaugeFamily(
            registry,
            "sheaf.queue.held",
            "1 if the most urgent job waits for this reason, and not for a worker");
    cronEntries = new GaugeFamily(registry, "sheaf.cron.entries", "Entries of schedules");
    ready = new GaugeFamily(registry, "sheaf.ready", "1 if this instance is able to work now");
    paused = new GaugeFamily(registry, "sheaf.queue.paused", "1 if the queue is paused");
    queueWorkers = new GaugeFamily(registry, "sheaf.queue.workers", "Workers that take this queue");
    shardsActive = new GaugeFamily(registry, "sheaf.shards.active", "Shards that run here");
    dispatcherActive =
        new GaugeFamily(registry, "sheaf.dispatcher.active", "1 if the dispatcher runs here");
    new GaugeFamily(registry, "sheaf.shards.configured", "Shards that the namespace has")
        .set(shards);
  }

  /** {@code shards} holds the figures of each shard that runs here. */
  public void showShards(List<Shard.Figures> shards, long now) {
    Map<Tags, Double> holds = new HashMap<>();
    Set<String> withJobs = new HashSet<>();
    Map<Tags, Double> jobCounts = new HashMap<>();
    Map<Tags, Double> itemCounts = new HashMap<>();
    Map<Tags, Double> seconds = new HashMap<>();
    Map<Tags, Double> pauses = new HashMap<>();
    for (QueueView queue : QueueTotals.of(shards.stream().map(Shard.Figures::overview).toList())) {
      Tags tags = Tags.of("queue", queue.name());
      for (Status status : Status.values()) {
        jobCounts.put(tags.and("status", status.label()), (double) queue.jobs(status));
        itemCounts.put(tags.and("status", status.label()), (double) queue.items(status));
        if (status != Status.COMPLETED && status != Status.DEAD && queue.jobs(status) > 0) {
          withJobs.add(queue.name());
        }
      }
      seconds.put(tags, queue.overdueMs(now) / 1000.0);
      pauses.put(tags, queue.paused() ? 1.0 : 0.0);
      WaitReason heldBy = QueueTotals.heldBy(queue, now);
      for (WaitReason reason : QueueTotals.HOLDS) {
        holds.put(tags.and("reason", reason.label()), reason == heldBy ? 1.0 : 0.0);
      }
    }

    queuesWithJobs = withJobs;
    held.set(holds);
    setAside.set(shards.stream().mapToLong(Shard.Figures::setAside).sum());
    cronEntries.set(shards.stream().mapToLong(Shard.Figures::cronEntries).sum());
    long delayMs =
        shards.stream().mapToLong(shard -> shard.overview().intakeDelayMs()).max().orElse(0);
    intakeDelay.set(Map.of(Tags.empty(), delayMs / 1000.0));
    jobs.set(jobCounts);
    items.set(itemCounts);
    overdue.set(seconds);
    paused.set(pauses);
    shardsActive.set(shards.size());
  }

  /** The queues that had unfinished jobs in this instance's shards when they were last shown. */
  public Set<String> queuesWithJobs() {
    return queuesWithJobs;
  }

  /** {@code figures} is null unless the dispatcher runs here. */
  public void showDispatcher(Dispatcher.@Nullable Figures figures) {
    Map<Tags, Double> needed = new HashMap<>();
    Map<Tags, Double> poolWorkers = new HashMap<>();
    Map<Tags, Double> slots = new HashMap<>();
    Map<Tags, Double> takers = new HashMap<>();
    if (figures != null) {
      figures
          .queueWorkers()
          .forEach((queue, count) -> takers.put(Tags.of("queue", queue), (double) count));
      figures
          .slotsNeeded()
          .forEach((queue, count) -> needed.put(Tags.of("queue", queue), (double) count));
      if (pools.size() > 1_000) {
        pools.clear();
      }
      pools.addAll(figures.pools().keySet());
      for (String name : pools) {
        Dispatcher.Pool pool = figures.pools().getOrDefault(name, new Dispatcher.Pool(0, 0));
        poolWorkers.put(Tags.of("pool", name), (double) pool.workers());
        slots.put(Tags.of("pool", name), (double) pool.slots());
      }
    }
    slotsNeeded.set(needed);
    workers.set(poolWorkers);
    workerSlots.set(slots);
    queueWorkers.set(takers);
    dispatcherActive.set(figures == null ? 0 : 1);
  }

  public void showReady(boolean isReady) {
    ready.set(isReady ? 1 : 0);
  }

  /** If {@code measure} throws, the series goes: an old figure would pass for the present one. */
  public void showIntakeLag(LongSupplier measure) {
    try {
      intakeLag.set(measure.getAsLong());
    } catch (RuntimeException e) {
      intakeLag.set(Map.of());
      throw e;
    }
  }
}
