package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.engine.internal.v1.V1Messages;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.WaitReason;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import org.jspecify.annotations.Nullable;

/**
 * Tells a shard to give a worker up to {@code count} jobs of one queue.
 *
 * @param wantsEndings whether the worker is to be told when each of these leases ends
 * @param askedAt copied into the delivery, so that the worker can tell how old that is
 * @param turn null unless tenants take turns in the queue
 * @param terms null unless the queue has a limit of its own
 * @param jobBytes from the work request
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
    @Nullable Terms terms,
    int jobBytes) {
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

  /** One for the worker that sent this request. */
  public static Grant to(
      WorkRequest request,
      long id,
      String queue,
      int count,
      long askedAt,
      Lane lane,
      @Nullable Turn turn,
      @Nullable Terms terms) {
    return new Grant(
        id,
        request.worker(),
        request.pool(),
        request.mailbox(),
        request.wantsEndings(),
        queue,
        count,
        askedAt,
        lane,
        turn,
        terms,
        request.jobBytes());
  }

  /**
   * One that waits at its shard for the queue's next job, and replaces any that waits there. With a
   * count of 0 it only withdraws that.
   */
  public static Grant standing(WorkRequest request, String queue, int count, long askedAt) {
    return to(request, Mail.STANDING, queue, count, askedAt, Lane.PLAIN, null, null);
  }

  /** A standing grant as it is used, after it has waited this long. */
  public Grant after(long waitedMs, Lane laneOfJob) {
    return new Grant(
        id,
        worker,
        pool,
        mailbox,
        wantsEndings,
        queue,
        count,
        askedAt + waitedMs,
        laneOfJob,
        null,
        null,
        jobBytes);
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
        new Terms(0, 0, 0, false, false, held),
        0);
  }

  /**
   * After this a grant gets an empty answer. It must be far longer than a grant takes to reach its
   * shard and be answered.
   */
  public static final long EXPIRY_MS = 5_000;

  /** How long a shard keeps a standing grant, in case its dispatcher has gone. */
  public static final long STANDS_MS = 2_000;

  public static Grant decode(byte @Nullable [] message) {
    return Frame.GRANT.decode(message, Grant.class, V1Messages::readGrant);
  }

  public byte[] encode() {
    return Frame.GRANT.encode(this);
  }
}
