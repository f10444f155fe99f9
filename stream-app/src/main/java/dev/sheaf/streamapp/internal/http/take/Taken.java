package dev.sheaf.streamapp.internal.http.take;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Result;
import org.jspecify.annotations.Nullable;

/** A job that a stream has under a lease. It keeps no payload once that is written. */
final class Taken {
  final JobId id;
  final long token;
  final long dequeuedAt;
  final boolean ordered;
  final long receivedAt;

  byte @Nullable [] unwritten;
  long checkedAt;
  boolean beingChecked;

  Taken(Mail.Leased leased, long now) {
    this.id = leased.job().id();
    this.token = leased.token();
    this.dequeuedAt = leased.job().times().dequeuedAt();
    this.ordered = leased.job().policy().orderKey() != null;
    this.receivedAt = now;
    this.checkedAt = now;
  }

  Result say(Result.Signal signal) {
    return new Result(id, token, signal);
  }
}
