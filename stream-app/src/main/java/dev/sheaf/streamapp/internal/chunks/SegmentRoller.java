package dev.sheaf.streamapp.internal.chunks;

import dev.sheaf.streamapp.internal.topics.Offsets;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.TopicConfig;

/**
 * Lets the broker compact a partition that has gone quiet. Kafka never cleans the active segment,
 * and starts a new one only on an append, so the last tombstones would free nothing. Once that
 * segment is old enough to roll, this appends one record.
 */
public final class SegmentRoller {
  /** No chunk has this key. */
  private static final String KEY = "roll";

  /** For the difference between this clock and the broker's. */
  private static final long SLACK_MS = 2_000;

  private final Offsets offsets;

  /**
   * Where each partition ended after the last such record. Another would only cost a compaction.
   */
  private final Map<TopicPartition, Long> rolledAt = new HashMap<>();

  public SegmentRoller(Offsets offsets) {
    this.offsets = offsets;
  }

  public void roll(List<TopicPartition> partitions, long now) {
    Map<TopicPartition, Long> ends = new HashMap<>(offsets.find(partitions, OffsetSpec.latest()));
    ends.entrySet().removeIf(end -> end.getValue().equals(rolledAt.getOrDefault(end.getKey(), 0L)));
    if (ends.isEmpty()) {
      return;
    }
    long quietSince = Math.max(0, now - SLACK_MS - segmentMs());
    offsets
        .find(ends.keySet(), OffsetSpec.forTimestamp(quietSince))
        .forEach(
            (partition, firstRecent) -> {
              if (firstRecent < 0) {
                rolledAt.put(partition, Tombstones.write(offsets.kafka(), partition, List.of(KEY)));
              }
            });
  }

  /** The age at which a segment rolls. An operator or the cluster may have chosen another. */
  private long segmentMs() {
    String topic = offsets.kafka().topics().chunks();
    Config config =
        new TopicSetup(offsets.kafka(), offsets.admin()).settings().of(List.of(topic)).get(topic);
    return Stream.of(TopicConfig.SEGMENT_MS_CONFIG, TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG)
        .flatMap(name -> Stream.ofNullable(config == null ? null : config.get(name)))
        .mapToLong(entry -> Long.parseLong(entry.value()))
        .min()
        .orElse(Long.MAX_VALUE);
  }
}
