package dev.sheaf.cli.internal.demo;

import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.List;

/**
 * The jobs that the service holds and that have not finished.
 *
 * @param runnable whether a worker could take one now
 */
record UnfinishedJobs(long jobs, long items, long inFlight, boolean runnable) {
  /** Adds up the shards' answers to an overview. */
  static UnfinishedJobs of(List<QueueView> queues) {
    long jobs = 0;
    long items = 0;
    for (QueueView queue : queues) {
      for (Status status : List.of(Status.SCHEDULED, Status.READY, Status.IN_FLIGHT)) {
        jobs += queue.jobs(status);
        items += queue.items(status);
      }
    }
    return new UnfinishedJobs(
        jobs,
        items,
        queues.stream().mapToLong(queue -> queue.jobs(Status.IN_FLIGHT)).sum(),
        queues.stream().anyMatch(queue -> queue.earliestDeadline() != 0));
  }
}
