package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.util.ArrayList;
import java.util.List;

/** What the dispatcher knows of one worker. */
final class WorkerBook {
  final List<OpenGrant> unseen = new ArrayList<>();
  WorkRequest lease;

  /** When Kafka accepted the lease, and when the dispatcher read it. */
  long leasedAt;

  long heardAt;

  /** Its last grant. The worker that has waited longest goes first. */
  long lastServed;

  WorkerBook(WorkRequest lease) {
    this.lease = lease;
  }

  /** Jobs on their way to it. A silent shard's are not counted on. */
  int expected() {
    int jobs = 0;
    for (OpenGrant grant : unseen) {
      jobs += grant.shard().silent && grant.id() > grant.shard().lastAnswered ? 0 : grant.count();
    }
    return jobs;
  }
}
