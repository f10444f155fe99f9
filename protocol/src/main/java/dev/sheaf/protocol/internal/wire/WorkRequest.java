package dev.sheaf.protocol.internal.wire;

import static dev.sheaf.protocol.internal.wire.MalformedException.unlessWithin;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.json.Utf8;
import dev.sheaf.protocol.internal.wire.v1.V1Workers;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A worker's whole wish for work. Each replaces the one before.
 *
 * @param mailbox a partition of the pool's topic that the worker owns, or {@link #NO_MAILBOX}
 * @param queues empty for all queues
 * @param slots how many jobs it runs at once; 0 says goodbye
 * @param idle slots with nothing to run
 * @param ahead how many more jobs it wants in its buffer
 * @param sentAt by the worker's own clock; only the worker interprets it
 * @param wantsEndings whether shards should tell the mailbox when a lease of its ends
 * @param seenGrants by shard, the last grant that it has seen answered
 * @param large how many of the jobs that it asks for may have a large payload
 * @param jobBytes the most bytes of payload that the jobs of a grant may have on average, or 0
 */
public record WorkRequest(
    WorkerId worker,
    String pool,
    int mailbox,
    List<String> queues,
    int slots,
    int idle,
    int ahead,
    long sentAt,
    boolean wantsEndings,
    @JsonSerialize(converter = PackGrants.class) @JsonDeserialize(converter = UnpackGrants.class)
        Map<Integer, Long> seenGrants,
    int large,
    int jobBytes) {
  public static final int NO_MAILBOX = -1;
  public static final int MAX_SLOTS = 100_000;

  /** Work requests and offers are repeated this often. */
  public static final long REPEAT_MS = 1_000;

  /** Work requests and offers are sent no more often than this. */
  public static final long MIN_GAP_MS = 10;

  /** Work requests and offers of this age are ignored. */
  public static final long STALE_MS = 3_000;

  public WorkRequest {
    unlessWithin("a mailbox", mailbox, NO_MAILBOX, Integer.MAX_VALUE);
    IntStream.of(slots, idle, ahead, large)
        .forEach(count -> unlessWithin("a count of slots", count, 0, MAX_SLOTS));
    Stream.concat(Stream.of(pool), queues.stream())
        .forEach(
            name -> unlessWithin("the length of a name", Utf8.length(name), 0, Limits.NAME_BYTES));
    unlessWithin("a size", jobBytes, 0, Integer.MAX_VALUE);
    unlessWithin("a count of shards", seenGrants.size(), 0, JobId.MAX_SHARDS);
  }

  public static WorkRequest decode(byte @Nullable [] message) {
    return Frame.WORK_REQUEST.decode(message, WorkRequest.class, V1Workers::readWorkRequest);
  }

  public byte[] encode() {
    return Frame.WORK_REQUEST.encode(this);
  }

  /** Whether sending this after {@code earlier} would tell the dispatcher nothing new. */
  public boolean asksTheSameAs(WorkRequest earlier) {
    return mailbox == earlier.mailbox
        && slots == earlier.slots
        && idle == earlier.idle
        && ahead == earlier.ahead
        && large == earlier.large
        && seenGrants.equals(earlier.seenGrants);
  }

  /** With a tag for each of 64 shards, the dispatcher took twice the time. */
  private static final class PackGrants extends StdConverter<Map<Integer, Long>, byte[]> {
    @Override
    public byte[] convert(Map<Integer, Long> seen) {
      Out out = new Out().number(seen.size());
      new TreeMap<>(seen).forEach((shard, grant) -> out.number(shard).number(grant));
      return out.toBytes();
    }
  }

  private static final class UnpackGrants extends StdConverter<byte[], Map<Integer, Long>> {
    @Override
    public Map<Integer, Long> convert(byte[] packed) {
      return V1Workers.readGrants(new In(packed));
    }
  }
}
