package dev.sheaf.worker.internal.slots;

import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.wire.Topics;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;

/**
 * How one worker runs. The constructor throws {@link IllegalArgumentException} with the cause.
 *
 * @param queues empty for all queues
 * @param maxJobs the worker drains once it has started this many
 */
public record WorkerSettings(
    String pool,
    List<String> queues,
    int concurrency,
    Duration timeout,
    Duration drainTimeout,
    long maxJobs) {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofHours(1);

  /** Within the 30 seconds that Kubernetes allows by default. */
  public static final Duration DEFAULT_DRAIN_TIMEOUT = Duration.ofSeconds(25);

  public static final long NO_JOB_LIMIT = Long.MAX_VALUE;

  private static final int MAX_CONCURRENCY = 10_000;

  public WorkerSettings {
    Topics.checkPart("pool", pool);
    queues = List.copyOf(new LinkedHashSet<>(queues));
    try {
      queues.forEach(queue -> Names.name("queue", queue));
    } catch (Refusal refusal) {
      throw new IllegalArgumentException(refusal.getMessage(), refusal);
    }
    Duration longest = Duration.ofMillis(Limits.DURATION_MS);
    require(
        queues.size() <= Limits.QUEUES_IN_SHARD,
        "a worker can name at most " + Limits.QUEUES_IN_SHARD + " queues");
    require(
        concurrency >= 1 && concurrency <= MAX_CONCURRENCY,
        "concurrency must be from 1 to " + MAX_CONCURRENCY + ", not " + concurrency);
    require(
        timeout.compareTo(Duration.ZERO) > 0 && timeout.compareTo(longest) <= 0,
        "the timeout must be above 0 and at most 100 years");
    require(
        !drainTimeout.isNegative() && drainTimeout.compareTo(longest) <= 0,
        "the drain timeout must be from 0 to 100 years");
    require(maxJobs >= 1, "the number of jobs to run must be at least 1, not " + maxJobs);
  }

  private static void require(boolean holds, String message) {
    if (!holds) {
      throw new IllegalArgumentException(message);
    }
  }
}
