package dev.sheaf.streamapp.internal.service;

import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.LagInfo;
import org.jspecify.annotations.Nullable;

/** How far this instance's copies of other instances' shards are behind their changelogs. */
final class StandbyLag {
  private record Reading(int assignment, long offsets) {}

  private final KafkaStreams streams;
  private final long acceptable;

  /** Rises when Streams changes state, which may bring other standbys and so voids a reading. */
  private final AtomicInteger assignment = new AtomicInteger();

  private volatile @Nullable Reading last;

  /** A copy within {@code acceptable} offsets is one that Streams would hand its shard to. */
  StandbyLag(KafkaStreams streams, long acceptable) {
    this.streams = streams;
    this.acceptable = acceptable;
  }

  void stateChanged() {
    assignment.incrementAndGet();
  }

  /** Asks Kafka, and so may wait. */
  void measure() {
    int measured = assignment.get();
    if (streams.state() != KafkaStreams.State.RUNNING) {
      return;
    }
    try {
      long offsets =
          streams.allLocalStorePartitionLags().values().stream()
              .flatMap(shards -> shards.values().stream())
              .mapToLong(LagInfo::offsetLag)
              .max()
              .orElse(0);
      last = new Reading(measured, offsets);
    } catch (RuntimeException e) {
      last = null;
      // A rebalance may close a task while it is being read.
      if (measured == assignment.get()) {
        throw e;
      }
    }
  }

  /** Of the copy that is furthest behind. Empty until it is measured after a rebalance. */
  OptionalLong offsets() {
    Reading reading = last;
    return reading != null && reading.assignment == assignment.get()
        ? OptionalLong.of(reading.offsets)
        : OptionalLong.empty();
  }

  Optional<String> whyNotCaughtUp() {
    OptionalLong offsets = offsets();
    if (offsets.isEmpty()) {
      return Optional.of("this instance has not yet measured its standbys");
    }
    return offsets.getAsLong() > acceptable
        ? Optional.of("a standby of this instance is " + offsets.getAsLong() + " offsets behind")
        : Optional.empty();
  }
}
