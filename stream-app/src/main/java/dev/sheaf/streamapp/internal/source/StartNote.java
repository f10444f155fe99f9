package dev.sheaf.streamapp.internal.source;

import java.util.List;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.jspecify.annotations.Nullable;

/**
 * What a source's {@code start} meant when the source first saw its topic.
 *
 * @param offsets by partition; empty if the topic did not exist yet
 */
record StartNote(Reading reading, List<Long> offsets) {
  /** The offset of the next record to take from a partition of the topic that now has this id. */
  long position(String topicId, int partition, @Nullable OffsetAndMetadata committed) {
    if (committed != null) {
      Reading by = Reading.fromMetadata(committed.metadata());
      // An offset that an operator has set by hand is meant to count.
      if (by == null || (reading.birth().continues(by.birth()) && by.topicId().equals(topicId))) {
        return committed.offset();
      }
    }
    // All the records of a later topic or partition came after the start.
    return reading.topicId().equals(topicId) && partition < offsets.size()
        ? offsets.get(partition)
        : 0;
  }
}
