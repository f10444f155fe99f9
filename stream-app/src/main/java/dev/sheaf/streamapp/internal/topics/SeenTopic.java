package dev.sheaf.streamapp.internal.topics;

import org.apache.kafka.common.Uuid;

/** A topic as Kafka described it once. */
public record SeenTopic(Uuid id, int partitions) {
  /** Whether it was not deleted in between. Before Kafka 2.8 only the partitions can tell. */
  boolean continues(SeenTopic earlier) {
    return id.equals(earlier.id) && partitions >= earlier.partitions;
  }
}
