package dev.sheaf.streamapp.internal.topics;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.SheafException;
import dev.sheaf.protocol.internal.wire.Topics;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Finds a time up to which every enqueue that Kafka has accepted is folded or refused.
 *
 * <p>It notes the time and the ends of the enqueue topic, and waits until the routers have
 * committed past them. Then it notes the ends of the routed topic, and waits for the shards
 * likewise. The ends that it waits for stay put, so a steady load does not hold it back.
 */
public final class FoldProgress {
  /** The ends of one topic that must be passed before {@code time} counts as folded. */
  private record Goal(long time, String topic, Map<TopicPartition, UnreadRecords.Range> ranges) {}

  private final Offsets offsets;
  private final Topics topics;
  private final UnreadRecords unread;
  private final long slackMs;
  private @Nullable Goal goal;
  private volatile long foldedUpTo;

  /**
   * {@code slack} allows for clocks that differ, and for a record that has its timestamp but is not
   * yet replicated, and so lies beyond its partition's end.
   */
  public FoldProgress(Offsets offsets, Duration slack) {
    this.offsets = offsets;
    this.topics = offsets.kafka().topics();
    this.unread = new UnreadRecords(offsets.kafka());
    this.slackMs = slack.toMillis();
  }

  /** Epoch milliseconds, or 0. Any thread may ask. */
  public long foldedUpTo() {
    return foldedUpTo;
  }

  /** Asks Kafka. To be called every few seconds, by one thread. */
  public void advance() {
    Goal waiting = goal;
    Map<TopicPartition, UnreadRecords.Range> left;
    if (waiting == null) {
      waiting = setGoal(System.currentTimeMillis() - slackMs, topics.enqueue());
      left = waiting.ranges;
    } else {
      left = leftOf(waiting);
    }
    while (unread.count(left) == 0) {
      if (waiting.topic.equals(topics.routed())) {
        foldedUpTo = waiting.time;
        goal = null;
        return;
      }
      waiting = setGoal(waiting.time, topics.routed());
      left = waiting.ranges;
    }
  }

  private Goal setGoal(long time, String topic) {
    Goal next = new Goal(time, topic, uncommitted(topic));
    goal = next;
    return next;
  }

  /** An end goes back only if its topic was created again, and the earlier one may never come. */
  private Map<TopicPartition, UnreadRecords.Range> leftOf(Goal waiting) {
    Map<TopicPartition, UnreadRecords.Range> left = uncommitted(waiting.topic);
    left.keySet().retainAll(waiting.ranges.keySet());
    left.replaceAll(
        (partition, now) ->
            new UnreadRecords.Range(
                now.from(),
                Math.min(now.end(), requireNonNull(waiting.ranges.get(partition)).end())));
    return left;
  }

  private Map<TopicPartition, UnreadRecords.Range> uncommitted(String topic) {
    Map<TopicPartition, UnreadRecords.Range> ranges = offsets.uncommitted(List.of(topic));
    if (ranges.isEmpty()) {
      throw new SheafException("topic " + topic + " does not exist");
    }
    return ranges;
  }
}
