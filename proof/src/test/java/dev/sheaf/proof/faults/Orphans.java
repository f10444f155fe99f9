package dev.sheaf.proof.faults;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** The jobs that a worker had when it was struck, or was sent just after, and their next runs. */
final class Orphans {
  /** The dispatcher goes on granting until the worker's last lease is stale. */
  private static final long SENT_AFTER_MS = WorkRequest.STALE_MS + 2_000;

  /** The struck worker may start a job between the reading of the clock and the signal. */
  private static final long SIGNAL_MS = 1_000;

  private final Map<JobId, List<Evidence.Delivery>> deliveries;
  private final Map<JobId, List<Journal.Run>> runs;
  private final Map<Long, Journal> workers = new HashMap<>();

  Orphans(Map<JobId, List<Evidence.Delivery>> deliveries, Map<JobId, List<Journal.Run>> runs) {
    this.deliveries = deliveries;
    this.runs = runs;
    // A job that was delivered once links a worker's id in Kafka to its journal.
    deliveries.forEach(
        (job, all) -> {
          if (all.size() == 1 && runs.containsKey(job)) {
            workers.put(all.get(0).worker(), runs.get(job).get(0).worker);
          }
        });
  }

  /** For each such job, started or not, how long after the strike a handler next started it. */
  Map<JobId, Duration> of(ProcessFaults.Strike strike) {
    Map<JobId, Duration> waits = new HashMap<>();
    deliveries.forEach(
        (job, all) -> {
          for (int i = 0; i < all.size(); i++) {
            Evidence.Delivery delivery = all.get(i);
            if (workers.get(delivery.worker()) == strike.worker()
                && delivery.at() < strike.at() + SENT_AFTER_MS
                && (i == all.size() - 1 || all.get(i + 1).at() > strike.at())) {
              nextStart(delivery, strike)
                  .ifPresent(start -> waits.put(job, Duration.ofMillis(start - strike.at())));
            }
          }
        });
    return waits;
  }

  private OptionalLong nextStart(Evidence.Delivery delivery, ProcessFaults.Strike strike) {
    return runs.getOrDefault(delivery.job(), List.of()).stream()
        .filter(run -> run.startedAt >= Math.max(delivery.at(), strike.at()))
        .filter(run -> run.worker != strike.worker() || run.startedAt > strike.at() + SIGNAL_MS)
        .mapToLong(run -> run.startedAt)
        .min();
  }
}
