package dev.sheaf.streamapp.internal.source;

import dev.sheaf.streamapp.internal.topics.Offsets;
import dev.sheaf.streamapp.internal.valve.OfferTail;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** How far the service has got with its enqueues, for all of an instance's sources. Thread-safe. */
final class IntakeWatch {
  private static final long HOLDS_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Offsets offsets;
  private final OfferTail offers;
  private final int shards;
  private final String enqueue;
  private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
  private long askedAt = System.nanoTime() - HOLDS_NANOS;

  IntakeWatch(Offsets offsets, OfferTail offers, int shards) {
    this.offsets = offsets;
    this.offers = offers;
    this.shards = shards;
    this.enqueue = offsets.kafka().topics().enqueue();
  }

  /** The first offset of a partition of the enqueue topic that is not routed. It may ask Kafka. */
  synchronized long routed(int partition) {
    if (System.nanoTime() - askedAt >= HOLDS_NANOS) {
      committed = offsets.committed(offsets.kafka().topics().service());
      askedAt = System.nanoTime();
    }
    OffsetAndMetadata next = committed.get(new TopicPartition(enqueue, partition));
    return next == null ? 0 : next.offset();
  }

  boolean isAnyShardBehind() {
    return offers.isAnyShardBehind();
  }

  /** Routers go on without such a shard, and would pile a backfill up in front of it. */
  boolean isAnyShardAway() {
    return offers.isAnyShardAway(shards);
  }

  int shards() {
    return shards;
  }
}
