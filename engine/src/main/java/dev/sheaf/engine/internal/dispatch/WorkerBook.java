package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.util.ArrayList;
import java.util.List;

/** What the dispatcher knows of one worker. */
final class WorkerBook {
  /** Its grants whose deliveries it had not seen when it sent {@link #request}. */
  final List<OpenGrant> unseen = new ArrayList<>();

  WorkRequest request;

  /** When Kafka accepted the work request. */
  long requestedAt;

  /** When the dispatcher read it. */
  long heardAt;

  /** The id of its last grant. The worker that has waited longest for one goes first. */
  long lastServed;

  /** Whether a standing grant may have given it a job since {@link #request}. */
  boolean owesWord;

  /** Rises with each standing grant. The worker that has waited longest for one goes first. */
  long lastStood;

  WorkerBook(WorkRequest request) {
    this.request = request;
  }

  /**
   * How many jobs are on their way to it, leaving out grants that a silent shard has not answered.
   */
  int expected() {
    int jobs = 0;
    for (OpenGrant grant : unseen) {
      jobs += grant.shard().silent && grant.id() > grant.shard().lastAnswered ? 0 : grant.count();
    }
    return jobs;
  }

  /** The time by its own clock, but for the request's way here. */
  long askedAt(long now) {
    return request.sentAt() + Math.max(0, now - heardAt);
  }

  /** How many more jobs with a large payload it has room for. */
  int roomForLarge() {
    int room = request.large();
    for (OpenGrant grant : unseen) {
      room -= grant.lane().isLarge() ? grant.count() : 0;
    }
    return room;
  }
}
