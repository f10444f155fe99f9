package dev.sheaf.protocol.internal.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a shard writes to a worker's mailbox. */
public sealed interface Mail {
  WorkerId worker();

  byte[] encode();

  static Mail decode(byte @Nullable [] message) {
    if (Frame.LEASE_ENDED.labels(message)) {
      In in = Frame.LEASE_ENDED.open(message);
      return new LeaseEnded(WorkerId.read(in), JobId.read(in), in.number());
    }
    In in = Frame.DELIVERY.open(message);
    return new Delivery(
        WorkerId.read(in),
        in.count(),
        in.number(),
        in.number(),
        in.list(i -> new Leased(i.number(), i.flag(), i.number(), JobView.read(i))));
  }

  /**
   * One job under a lease.
   *
   * @param token fences the lease: a result with another token is ignored
   * @param suspect whether its last lease lapsed, so that it may be what kills workers
   * @param rank the deadline by which it competes: for the first of an order key, the earliest of
   *     them all
   */
  record Leased(long token, boolean suspect, long rank, JobView job) {}

  /**
   * The answer to a grant, or a part of a large one. It may be empty.
   *
   * @param askedAt on the worker's clock: when it sent the lease behind the grant, plus the time
   *     that the dispatcher held that lease. No two clocks are ever compared.
   */
  record Delivery(WorkerId worker, int shard, long grant, long askedAt, List<Leased> jobs)
      implements Mail {
    @Override
    public byte[] encode() {
      Out out = Frame.DELIVERY.begin();
      WorkerId.write(out, worker);
      out.number(shard)
          .number(grant)
          .number(askedAt)
          .list(
              jobs,
              (o, leased) ->
                  JobView.write(
                      o.number(leased.token).flag(leased.suspect).number(leased.rank), leased.job));
      return Frame.end(out);
    }
  }

  /** A lease is over, wherever its result came in. Sent only to workers that ask for it. */
  record LeaseEnded(WorkerId worker, JobId job, long token) implements Mail {
    @Override
    public byte[] encode() {
      Out out = Frame.LEASE_ENDED.begin();
      WorkerId.write(out, worker);
      JobId.write(out, job);
      return Frame.end(out.number(token));
    }
  }
}
