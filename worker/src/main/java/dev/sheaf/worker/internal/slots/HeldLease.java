package dev.sheaf.worker.internal.slots;

import dev.sheaf.protocol.internal.enqueue.PayloadRef;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Mail;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A worker's hold on one job: what {@link LeaseBook} needs to know of it, without the payload. */
public abstract class HeldLease {
  public static final Comparator<HeldLease> BY_DEADLINE =
      Comparator.<HeldLease>comparingLong(lease -> lease.rank)
          .thenComparingLong(lease -> lease.turn)
          .thenComparing(HeldLease::jobId)
          .thenComparingLong(lease -> lease.key.token());

  public final long receivedAt;
  public final boolean hasOrderKey;

  final Outbox.LeaseKey key;
  final String queue;
  final @Nullable String tenant;
  private final long rank;
  private final long turn;

  /** The size of a payload that lies in chunks; 0 if the payload came with the job. */
  final int largeBytes;

  /** A job under a rate that has not started by then must go back. */
  long startBy = Long.MAX_VALUE;

  long renewedAt;
  boolean started;

  /** Whether the shard is told that the job runs, which may be just before it starts. */
  boolean announced;

  /** Whether the worker has stopped renewing the lease, so that it lapses. */
  boolean abandoned;

  protected HeldLease(Mail.Leased leased, long now) {
    this.key = Outbox.LeaseKey.of(leased);
    // One under a rate has little time to start, and so takes the next free slot.
    this.rank = leased.paced() ? Long.MIN_VALUE : leased.rank();
    this.turn = leased.turn();
    this.queue = leased.job().policy().queue();
    this.tenant = leased.job().policy().tenant();
    this.hasOrderKey = leased.job().policy().orderKey() != null;
    PayloadRef large = leased.job().policy().large();
    this.largeBytes = large == null ? 0 : large.bytes();
    this.receivedAt = now;
    this.renewedAt = now;
  }

  public final JobId jobId() {
    return key.job();
  }

  /** Whether starting it now could bunch the starts of a queue or tenant that has a rate. */
  public final boolean isTooLate(long now) {
    return now > startBy;
  }

  public final boolean isLarge() {
    return largeBytes > 0;
  }
}
