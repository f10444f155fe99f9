package dev.sheaf.worker.internal.slots;

import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.List;

/**
 * The workers behind one mailbox, as the threads that talk to Kafka see them: mail goes in, and
 * work requests and results come out. Not thread-safe. Times are milliseconds on any clock that
 * starts at or after 0 and never goes back.
 */
public interface Bookkeeping {
  /** The {@link WorkerId#process} of these workers. It never changes. */
  long process();

  /** Sets the partition to name in work requests, or {@link WorkRequest#NO_MAILBOX}. */
  void mailboxIs(int partition, long now);

  /** Takes in mail, which may be meant for another process. */
  void receive(Mail mail, long now);

  /** What to send to the dispatcher now. */
  List<WorkRequest> takeRequests(long now);

  /** What to send to the shards. */
  Outbox outbox();

  /** The broker has these results, which were taken from the outbox at {@code takenAt}. */
  default void stored(List<Result> results, long takenAt) {
    outbox().stored(results);
  }
}
