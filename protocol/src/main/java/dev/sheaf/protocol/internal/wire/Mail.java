package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.sheaf.protocol.internal.wire.v1.V1Workers;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * What a shard writes to a worker's mailbox, in the version that the worker speaks.
 *
 * <p>Mailboxes change hands, so a worker also meets mail for others, of any version. All mail
 * therefore opens as version 1. From version 2 on that part is only a cover, which names the worker
 * and its leases, and the message itself follows it.
 */
public sealed interface Mail {
  /** The id of every standing grant. No one waits for its answer. */
  long STANDING = 0;

  WorkerId worker();

  default byte[] encode() {
    Frame kind = this instanceof Delivery ? Frame.DELIVERY : Frame.LEASE_ENDED;
    return worker().protocol() == Versioned.FIRST
        ? V1Workers.encode(this)
        : V1Workers.cover(this, kind.encode(this, likelySize()).reader());
  }

  private int likelySize() {
    return this instanceof Delivery delivery
        ? delivery.jobs.stream().mapToInt(leased -> leased.job.likelySize()).sum()
        : 0;
  }

  /** Reads all of it, whoever it is for. */
  static Mail decode(byte @Nullable [] message) {
    return decode(message, process -> true);
  }

  /** Of mail for another process it reads only the cover, so that no later release can stop it. */
  static Mail decode(byte @Nullable [] message, LongPredicate isOwnProcess) {
    Frame kind = Frame.LEASE_ENDED.labels(message) ? Frame.LEASE_ENDED : Frame.DELIVERY;
    In in = kind.open(message).in();
    Mail cover = V1Workers.readMail(kind, in);
    return in.hasMore() && isOwnProcess.test(cover.worker().process())
        ? Tagged.read(kind.open(in.bytes()).in(), cover.getClass())
        : cover;
  }

  /**
   * One job under a lease.
   *
   * @param token fences the lease: a result with another token is ignored
   * @param suspect whether its last lease lapsed, so that it may be what kills workers
   * @param rank the deadline by which it competes: for the first of an order key, the earliest of
   *     them all; where tenants take turns, the earliest of its queue
   * @param turn orders the jobs of one rank, so that a worker keeps to the turns of tenants; or 0
   * @param paced whether it is under a rate, so that the worker must start it at once or hand it
   *     back
   */
  record Leased(
      @JsonProperty("t") long token,
      boolean suspect,
      @JsonProperty("r") long rank,
      @JsonProperty("j") JobView job,
      boolean paced,
      @JsonProperty("u") long turn) {}

  /**
   * The answer to a grant, or a part of a large one. It may be empty.
   *
   * @param askedAt on the worker's clock: when it sent the work request behind the grant, plus the
   *     time that the dispatcher held that request. No two clocks are ever compared.
   */
  record Delivery(WorkerId worker, int shard, long grant, long askedAt, List<Leased> jobs)
      implements Mail {}

  /** A lease is over, wherever its result came in. Sent only to workers that ask for it. */
  record LeaseEnded(WorkerId worker, JobId job, long token) implements Mail {}
}
