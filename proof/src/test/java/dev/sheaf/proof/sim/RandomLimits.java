package dev.sheaf.proof.sim;

import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.Limit;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.config.Rate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Picks a configuration for a seed. Half have no limits. */
final class RandomLimits {
  static final List<String> TENANTS = List.of("t1", "t2", "t3", "t4", "7");

  private RandomLimits() {}

  static Configuration pick(Timeline time) {
    Map<String, QueueLimits> queues = new HashMap<>(Map.of(Rivals.QUEUE, Rivals.WEIGHTS));
    if (time.chance(0.5)) {
      for (String queue : Workload.QUEUES) {
        QueueLimits.OfTenant own = new QueueLimits.OfTenant(limit(time, 2, 4), time.between(1, 5));
        queues.put(
            queue,
            new QueueLimits(limit(time, 4, 20), limit(time, 2, 2), Map.of(TENANTS.get(0), own)));
      }
    }
    return Configuration.ofQueues(queues);
  }

  private static Limit limit(Timeline time, int concurrency, int jobsPerSecond) {
    Rate rate =
        switch (time.between(0, 3)) {
          case 0 -> Rate.of(jobsPerSecond, 1_000, false);
          case 1 -> new Rate(jobsPerSecond, 1_000, time.between(1, 5), false);
          case 2 -> Rate.of(2L * jobsPerSecond, 1_000, true);
          default -> null;
        };
    return new Limit(time.chance(0.5) ? time.between(1, concurrency) : 0, rate);
  }
}
