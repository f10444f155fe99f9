package dev.sheaf.worker.internal.slots;

import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Mail;
import java.util.Comparator;

/** A worker's hold on one job: what {@link LeaseBook} needs to know of it, without the payload. */
public abstract class HeldLease {
  public static final Comparator<HeldLease> BY_DEADLINE =
      Comparator.<HeldLease>comparingLong(lease -> lease.rank)
          .thenComparing(HeldLease::jobId)
          .thenComparingLong(lease -> lease.key.token());

  public final long receivedAt;
  public final boolean hasOrderKey;

  final Outbox.LeaseKey key;
  private final long rank;

  /** The size of a payload that lies in chunks; 0 if the payload came with the job. */
  final int largeBytes;

  long renewedAt;
  boolean started;

  /** Whether the shard is told that the job runs, which may be just before it starts. */
  boolean announced;

  /** Whether the worker has stopped renewing the lease, so that it lapses. */
  boolean abandoned;

  protected HeldLease(Mail.Leased leased, long now) {
    this.key = Outbox.LeaseKey.of(leased);
    this.rank = leased.rank();
    this.hasOrderKey = leased.job().policy().orderKey() != null;
    PayloadRef large = leased.job().policy().large();
    this.largeBytes = large == null ? 0 : large.bytes();
    this.receivedAt = now;
    this.renewedAt = now;
  }

  public final JobId jobId() {
    return key.job();
  }

  public final boolean isLarge() {
    return largeBytes > 0;
  }
}
