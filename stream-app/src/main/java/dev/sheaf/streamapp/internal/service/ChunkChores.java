package dev.sheaf.streamapp.internal.service;

import dev.sheaf.streamapp.internal.chunks.OrphanSweeper;
import dev.sheaf.streamapp.internal.chunks.SegmentRoller;
import dev.sheaf.streamapp.internal.chunks.SweepTimes;
import dev.sheaf.streamapp.internal.topics.FoldProgress;
import dev.sheaf.streamapp.internal.topics.Offsets;
import dev.sheaf.streamapp.internal.topics.OptionalTopic;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;

/** The background work for the chunk topic. */
final class ChunkChores {
  private final OptionalTopic topic;
  private final String name;
  private final FoldProgress progress;
  private final SweepTimes times;
  private final OrphanSweeper sweeper;
  private final SegmentRoller roller;

  ChunkChores(
      OptionalTopic topic,
      Offsets offsets,
      FoldProgress progress,
      SweepTimes times,
      MeterRegistry meters) {
    this.topic = topic;
    this.name = offsets.kafka().topics().chunks();
    this.progress = progress;
    this.times = times;
    sweeper = new OrphanSweeper(offsets, meters);
    roller = new SegmentRoller(offsets);
    Gauge.builder("sheaf.large.payloads.enabled", topic, chunks -> Math.min(1, chunks.partitions()))
        .description("1 if this instance can use the chunk topic")
        .register(meters);
  }

  /** Only the instance that is {@code inCharge} frees chunks. */
  void start(Chores chores, BooleanSupplier inCharge) {
    chores.every(Duration.ofSeconds(1), "look at the chunk topic", topic::refresh);
    chores.every(
        times.sweepEvery(), "remove orphaned chunks", () -> ifUsable(inCharge, this::sweep));
    chores.every(
        times.sweepEvery(),
        "roll the chunk topic's segments",
        () ->
            ifUsable(inCharge, partitions -> roller.roll(partitions, System.currentTimeMillis())));
  }

  private void sweep(List<TopicPartition> partitions) {
    long before = progress.foldedUpTo() - times.orphanAge().toMillis();
    if (before > 0) {
      sweeper.sweep(partitions, before, System.currentTimeMillis());
    }
  }

  private void ifUsable(BooleanSupplier inCharge, Consumer<List<TopicPartition>> work) {
    int count = topic.partitions();
    if (count > 0 && inCharge.getAsBoolean()) {
      work.accept(IntStream.range(0, count).mapToObj(n -> new TopicPartition(name, n)).toList());
    }
  }
}
