package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.wire.Status;
import org.jspecify.annotations.Nullable;

/**
 * Where a job stands in every index and count. It follows from the job alone, and {@link Jobs#save}
 * applies the difference, so no command can leave an index behind.
 *
 * @param status the status under which its queue counts it; null if it is deleted
 * @param rank the deadline that orders it among its queue's ready jobs, if a worker could take it
 *     now
 * @param blocked its deadline, if only the jobs ahead of it in its order key keep it from workers
 * @param timer when it is to be woken or purged
 * @param large whether its payload is in chunks
 */
record IndexEntries(
    @Nullable Status status,
    int items,
    long rank,
    long blocked,
    long timer,
    boolean leased,
    boolean open,
    boolean unique,
    boolean large) {
  static final long NOWHERE = -1;
  static final IndexEntries NONE =
      new IndexEntries(null, 0, NOWHERE, NOWHERE, NOWHERE, false, false, false, false);

  static IndexEntries of(StoredJob job) {
    boolean takeable = job.status == Status.READY && job.previous == StoredJob.NONE;
    return new IndexEntries(
        job.deleted ? null : job.status,
        job.items,
        !takeable ? NOWHERE : job.inKeyQueue ? job.earliestOfKey : job.deadline,
        job.status == Status.READY && !takeable ? job.deadline : NOWHERE,
        switch (job.status) {
          case SCHEDULED -> job.startsAfter == StoredJob.NONE ? job.readyAt : NOWHERE;
          case COMPLETED, DEAD -> job.purgeAt;
          case READY, IN_FLIGHT -> NOWHERE;
        },
        job.status == Status.IN_FLIGHT,
        job.isOpen(),
        job.holdsUniqueKey,
        job.policy.large() != null);
  }

  int readyJobs() {
    return status == Status.READY ? 1 : 0;
  }

  int readyItems() {
    return status == Status.READY ? items : 0;
  }
}
