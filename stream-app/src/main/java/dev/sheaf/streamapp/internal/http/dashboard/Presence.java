package dev.sheaf.streamapp.internal.http.dashboard;

import dev.sheaf.protocol.internal.wire.WorkRequest;

/**
 * What a run of one worker's leases says of it. One lease alone would often catch a hard-working
 * worker between two jobs.
 *
 * @param lease the latest, which Kafka took at {@code at}
 * @param busyMs slot-milliseconds spent busy from {@code since} to {@code at}
 */
record Presence(WorkRequest lease, long at, long since, long busyMs) {
  Presence(WorkRequest lease, long at) {
    this(lease, at, at, 0);
  }

  Presence then(Presence next) {
    return new Presence(next.lease, next.at, since, busyMs + busyNow() * Math.max(0, next.at - at));
  }

  boolean isJoining() {
    return lease.mailbox() == WorkRequest.NO_MAILBOX;
  }

  /** The mean number of busy slots, rounded up. */
  long busy() {
    return at > since
        ? Math.min(lease.slots(), (long) Math.ceil((double) busyMs / (at - since)))
        : busyNow();
  }

  /** A worker with no mailbox offers no idle slot, however little it is doing. */
  private int busyNow() {
    return isJoining() ? 0 : Math.max(0, lease.slots() - lease.idle());
  }
}
