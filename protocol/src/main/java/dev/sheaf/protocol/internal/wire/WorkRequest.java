package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Limits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    Map<Integer, Long> seenGrants) {
  public static final int NO_MAILBOX = -1;
  public static final int MAX_SLOTS = 100_000;

  /** Work requests and offers are repeated this often. */
  public static final long REPEAT_MS = 1_000;

  /** Work requests and offers are sent no more often than this. */
  public static final long MIN_GAP_MS = 10;

  /** Work requests and offers of this age are ignored. */
  public static final long STALE_MS = 3_000;

  public static WorkRequest decode(byte @Nullable [] message) {
    In in = Frame.LEASE.open(message);
    return new WorkRequest(
        WorkerId.read(in),
        in.text(Limits.NAME_BYTES),
        in.count() - 1,
        in.list(i -> i.text(Limits.NAME_BYTES)),
        (int) in.upTo(MAX_SLOTS),
        (int) in.upTo(MAX_SLOTS),
        (int) in.upTo(MAX_SLOTS),
        in.number(),
        in.flag(),
        readGrants(in));
  }

  /** Whether sending this after {@code earlier} would tell the dispatcher nothing new. */
  public boolean asksTheSameAs(WorkRequest earlier) {
    return mailbox == earlier.mailbox
        && slots == earlier.slots
        && idle == earlier.idle
        && ahead == earlier.ahead
        && seenGrants.equals(earlier.seenGrants);
  }

  public byte[] encode() {
    Out out = Frame.LEASE.begin();
    WorkerId.write(out, worker);
    out.text(pool)
        .number(mailbox + 1L)
        .list(queues, Out::text)
        .number(slots)
        .number(idle)
        .number(ahead)
        .number(sentAt)
        .flag(wantsEndings)
        .list(seenGrants.entrySet(), (o, seen) -> o.number(seen.getKey()).number(seen.getValue()));
    return Frame.end(out);
  }

  private static Map<Integer, Long> readGrants(In in) {
    Map<Integer, Long> seen = new HashMap<>();
    for (long left = in.upTo(JobId.MAX_SHARDS); left > 0; left--) {
      seen.put(in.count(), in.number());
    }
    return seen;
  }
}
