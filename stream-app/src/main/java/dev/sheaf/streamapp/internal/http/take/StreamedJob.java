package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.worker.internal.slots.HeldLease;
import org.jspecify.annotations.Nullable;

/** A job that a take stream holds. It keeps no payload once that is written. */
final class StreamedJob extends HeldLease {
  /** When this lease began. A job that shows another time is under a later lease. */
  final long dequeuedAt;

  /** Whether it is under a rate. */
  final boolean paced;

  /** Null once it is written, and while a large payload has yet to be fetched. */
  byte @Nullable [] unwritten;

  boolean written;

  /** When it began to wait for memory, or else for its reader. */
  long waitingSince;

  /** When its shard was last asked whether the lease still holds. */
  long checkedAt;

  boolean beingChecked;

  StreamedJob(Mail.Leased leased, long now) {
    super(leased, now);
    this.dequeuedAt = leased.job().times().dequeuedAt();
    this.paced = leased.paced();
    this.waitingSince = now;
    this.checkedAt = now;
  }
}
