package dev.sheaf.engine.internal.stage;

import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.Tagged;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the enqueues of one record came from, if a source wrote it.
 *
 * @param offsets one for each enqueue, in their order
 * @param continued whether the first enqueue's origin also gave enqueues to an earlier record
 */
public record Origins(
    String source, String topic, int partition, List<Long> offsets, boolean continued) {
  public static final String HEADER = "sheaf-source";

  private static final int LONGEST_TOPIC = 249;

  /** Null if the header is not one that a source wrote. The enqueues are taken all the same. */
  public static @Nullable Origins fromHeader(byte @Nullable [] header) {
    if (header == null) {
      return null;
    }
    try {
      Origins origins = Tagged.read(new In(header), Origins.class);
      return origins.isPossible() ? origins : null;
    } catch (MalformedException | NewerFormatException e) {
      return null;
    }
  }

  public byte[] toHeader() {
    return Tagged.write(this);
  }

  /** That of the record's enqueue with this index. */
  public @Nullable Origin of(int index) {
    return index < offsets.size() ? new Origin(source, topic, partition, offsets.get(index)) : null;
  }

  /** Counts each origin once: as rejected if one of its enqueues here is in {@code refused}. */
  public void count(BitSet refused, Events events) {
    int enqueued = 0;
    int rejected = 0;
    int from = 0;
    while (from < offsets.size()) {
      int to = from + 1;
      while (to < offsets.size() && offsets.get(to).equals(offsets.get(from))) {
        to++;
      }
      if (from > 0 || !continued) {
        int next = refused.nextSetBit(from);
        if (next >= 0 && next < to) {
          rejected++;
        } else {
          enqueued++;
        }
      }
      from = to;
    }
    events.sourced(source, enqueued, rejected);
  }

  private boolean isPossible() {
    return Topics.isPart(source)
        && topic.length() <= LONGEST_TOPIC
        && partition >= 0
        && offsets.stream().allMatch(offset -> offset >= 0);
  }
}
