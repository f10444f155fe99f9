package dev.sheaf.streamapp.internal.http.dashboard;

import dev.sheaf.protocol.internal.wire.WorkRequest;

/**
 * How busy one worker is, going by its recent work requests. One request alone would often catch a
 * hard-working worker between two jobs.
 *
 * @param request the latest work request, which Kafka stored at {@code at}
 * @param busyMs slot-milliseconds spent busy from {@code since} to {@code at}
 */
record Presence(WorkRequest request, long at, long since, long busyMs) {
  Presence(WorkRequest request, long at) {
    this(request, at, at, 0);
  }

  Presence then(Presence next) {
    return new Presence(
        next.request, next.at, since, busyMs + busyNow() * Math.max(0, next.at - at));
  }

  boolean isJoining() {
    return request.mailbox() == WorkRequest.NO_MAILBOX;
  }

  /** The mean number of busy slots, rounded up. */
  long busy() {
    return at > since
        ? Math.min(request.slots(), (long) Math.ceil((double) busyMs / (at - since)))
        : busyNow();
  }

  /** A worker with no mailbox offers no idle slot, however little it is doing. */
  private int busyNow() {
    return isJoining() ? 0 : Math.max(0, request.slots() - request.idle());
  }
}
