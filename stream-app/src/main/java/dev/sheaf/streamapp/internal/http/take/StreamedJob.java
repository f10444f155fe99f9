package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.worker.internal.slots.HeldLease;
import org.jspecify.annotations.Nullable;

/** A job that a take stream holds. It keeps no payload once that is written. */
final class StreamedJob extends HeldLease {
  /** When this lease began. A job that shows another time is under a later lease. */
  final long dequeuedAt;

  byte @Nullable [] unwritten;

  /** When its shard was last asked whether the lease still holds. */
  long checkedAt;

  boolean beingChecked;

  StreamedJob(Mail.Leased leased, byte[] frame, long now) {
    super(leased, now);
    this.dequeuedAt = leased.job().times().dequeuedAt();
    this.unwritten = frame;
    this.checkedAt = now;
  }
}
