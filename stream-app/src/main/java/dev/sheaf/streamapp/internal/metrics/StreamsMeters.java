package dev.sheaf.streamapp.internal.metrics;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.Collection;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.DoubleStream;
import org.apache.kafka.common.Metric;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateRestoreListener;

/**
 * The few figures of Kafka Streams that an operator acts on. None has a label for a thread or a
 * task, so nothing piles up as they come and go.
 */
public final class StreamsMeters implements StateRestoreListener {
  private final Counter rebalances;
  private final Counter threadFailures;
  private final Counter restored;
  private final GaugeFamily restoreRemaining;
  private final GaugeFamily standbyLag;
  private final GaugeFamily busy;
  private final GaugeFamily commit;

  /** For each changelog partition that is being restored, the offsets still to read. */
  private final Map<TopicPartition, Restore> restores = new ConcurrentHashMap<>();

  private record Restore(long position, long end) {}

  public StreamsMeters(MeterRegistry registry) {
    rebalances =
        Counter.builder("sheaf.streams.rebalances")
            .description("Rebalances that this instance took part in")
            .register(registry);
    threadFailures =
        Counter.builder("sheaf.streams.thread.failures")
            .description("Stream threads that died")
            .register(registry);
    restored =
        Counter.builder("sheaf.streams.restored.records")
            .description("Changelog records read to take over shards")
            .register(registry);
    restoreRemaining =
        new GaugeFamily(
            registry, "sheaf.streams.restore.lag", "Changelog offsets left to read in restores");
    standbyLag =
        new GaugeFamily(
            registry,
            "sheaf.streams.standby.lag",
            "Changelog offsets that the standby furthest behind has yet to read");
    busy =
        new GaugeFamily(
            registry,
            "sheaf.streams.busy.ratio",
            "The share of its time that the busiest stream thread does not wait for input");
    commit =
        new GaugeFamily(
            registry,
            "sheaf.streams.commit.seconds",
            "The slowest stream thread's mean commit time");
  }

  public void rebalancing() {
    rebalances.increment();
  }

  public void threadDied() {
    threadFailures.increment();
  }

  public void showStandbyLag(OptionalLong offsets) {
    show(standbyLag, offsets.stream().asDoubleStream().findAny());
  }

  /** Takes the figures from Kafka Streams' own. One that it has not measured yet is left out. */
  public void show(Collection<? extends Metric> metrics) {
    show(busy, ofThreads(metrics, "poll-ratio").map(waiting -> 1 - waiting).max());
    show(commit, ofThreads(metrics, "commit-latency-avg").map(ms -> ms / 1_000).max());
    restoreRemaining.set(
        restores.values().stream().mapToLong(left -> Math.max(0, left.end - left.position)).sum());
  }

  @Override
  public void onRestoreStart(TopicPartition partition, String store, long start, long end) {
    restores.put(partition, new Restore(start, end));
  }

  @Override
  public void onBatchRestored(TopicPartition partition, String store, long position, long records) {
    restored.increment((double) records);
    restores.computeIfPresent(partition, (unused, before) -> new Restore(position, before.end));
  }

  @Override
  public void onRestoreEnd(TopicPartition partition, String store, long records) {
    restores.remove(partition);
  }

  @Override
  public void onRestoreSuspended(TopicPartition partition, String store, long records) {
    restores.remove(partition);
  }

  private static void show(GaugeFamily gauge, OptionalDouble value) {
    gauge.set(value.isPresent() ? Map.of(Tags.empty(), value.getAsDouble()) : Map.of());
  }

  private static DoubleStream ofThreads(Collection<? extends Metric> metrics, String name) {
    return metrics.stream()
        .filter(metric -> metric.metricName().group().equals("stream-thread-metrics"))
        .filter(metric -> metric.metricName().name().equals(name))
        .mapToDouble(
            metric ->
                metric.metricValue() instanceof Number value ? value.doubleValue() : Double.NaN)
        .filter(Double::isFinite);
  }
}
