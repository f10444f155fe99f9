package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.engine.internal.v1.V1Messages;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.WaitReason;
import dev.sheaf.protocol.internal.wire.WorkerId;
import org.jspecify.annotations.Nullable;

/**
 * Tells a shard to give a worker up to {@code count} jobs of one queue.
 *
 * @param wantsEndings whether the worker is to be told when each of these leases ends
 * @param askedAt copied into the delivery, so that the worker can tell how old that is
 * @param turn null unless tenants take turns in the queue
 * @param terms null unless the queue has a limit of its own
 */
public record Grant(
    long id,
    WorkerId worker,
    String pool,
    int mailbox,
    boolean wantsEndings,
    String queue,
    int count,
    long askedAt,
    Lane lane,
    @Nullable Turn turn,
    @Nullable Terms terms) {
  /**
   * What keeps a grant within its queue's limits. No two clocks are compared: the shard may lease
   * for {@code validMs} after it sent the offer behind the grant.
   *
   * @param items after leasing this many it must stop; 0 for any number
   * @param continues whether those items must first make up for what the grant before it passed
   * @param held in a grant of no jobs, the limit that holds the queue, for the shard to show
   */
  public record Terms(
      long offeredAt,
      long validMs,
      long items,
      boolean continues,
      boolean paced,
      @Nullable WaitReason held) {}

  /**
   * A worker runs its buffer by deadline, which would undo the turns. So all the jobs of one round
   * compete with their queue's deadline, and each grant's are spread evenly over the round.
   *
   * @param round rises from one round of matching to the next
   */
  public record Turn(long deadline, long round) {
    public long of(int job, int jobs) {
      return (round << 16) + ((long) job << 16) / jobs;
    }
  }

  /**
   * A grant of no jobs. Its answer shows that the shard has dealt with all the grants before it.
   */
  public static Grant notice(long id, String queue, @Nullable WaitReason held) {
    return new Grant(
        id,
        new WorkerId(0, 0),
        "",
        0,
        false,
        queue,
        0,
        0,
        Lane.PLAIN,
        null,
        new Terms(0, 0, 0, false, false, held));
  }

  /**
   * After this a grant gets an empty answer. It must be far longer than a grant takes to reach its
   * shard and be answered.
   */
  public static final long EXPIRY_MS = 5_000;

  public static Grant decode(byte @Nullable [] message) {
    return Frame.GRANT.decode(message, Grant.class, V1Messages::readGrant);
  }

  public byte[] encode() {
    return Frame.GRANT.encode(this);
  }
}
