package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Times;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Status;

/**
 * Decides how long a batch is kept from workers before its first start. There are two waits, and it
 * is ready when both are over:
 *
 * <pre>
 * its own    max_delay, or quiet if that comes sooner; ended by its sealing and by its deadline
 * its key's  min_interval after the last start; nothing ends it, and its deadline counts from it
 * </pre>
 *
 * The caller saves the batch that it passed.
 */
final class Holds {
  private static final long DIRECT_DELAY_MS = 1_000;

  /** A batch is not held this close to its deadline: it still has to reach a worker. */
  private static final long DEADLINE_MARGIN_MS = 1_000;

  private final ShardContext shard;

  Holds(ShardContext shard) {
    this.shard = shard;
  }

  /** For a new batch, unless its {@code run_at} is in the future. */
  void opened(StoredJob batch, long now) {
    BatchRule rule = ruleOf(batch);
    long delay = rule.maxDelayMs();
    if (delay == BatchRule.NO_DELAY_GIVEN) {
      delay = shard.isDirect(batch.policy.queue()) ? DIRECT_DELAY_MS : 0;
    }
    if (delay > 0 && !batch.sealed) {
      batch.delayEnd = rule.quietMs() > 0 ? now + delay : 0;
      batch.holdEnd = now + (rule.quietMs() > 0 ? Math.min(delay, rule.quietMs()) : delay);
    }
    if (rule.minIntervalMs() > 0) {
      joinLine(batch, batch.policy.maxLatencyMs(), now);
    }
    place(batch, now);
  }

  /** For a batch that has left its line for another queue, where it waits behind its key's. */
  void rejoinLine(StoredJob batch, long latencyMs, long now) {
    joinLine(batch, latencyMs, now);
    place(batch, now);
  }

  void joined(StoredJob batch, ValidEnqueue contribution, long now) {
    long latency = contribution.policy().maxLatencyMs();
    long deadline = Math.max(contribution.runAt(), batch.intervalEnd) + latency;
    batch.leastLatencyMs = Math.min(batch.leastLatencyMs, latency);
    if (batch.delayEnd != 0) {
      batch.holdEnd = Math.min(batch.delayEnd, now + ruleOf(batch).quietMs());
    }
    if (batch.delayEnd != 0 || deadline < batch.deadline) {
      batch.deadline = Math.min(batch.deadline, deadline);
      place(batch, now);
      shard.orderKeys.reorder(batch);
    }
  }

  void sealed(StoredJob batch, long now) {
    batch.holdEnd = 0;
    batch.delayEnd = 0;
    place(batch, now);
  }

  /** For any job that leaves for a worker or a direct topic. */
  void started(StoredJob job, long now) {
    if (job.inIntervalLine) {
      shard.intervals.rest(job, now + ruleOf(job).minIntervalMs());
      leaveLine(job, now);
    }
  }

  /** Ends both waits, by hand. Its start will then not make the next batch wait. */
  void lift(StoredJob batch, long now) {
    if (batch.inIntervalLine) {
      batch.deadline = Math.min(batch.deadline, now + batch.leastLatencyMs);
      leaveLine(batch, now);
      shard.orderKeys.reorder(batch);
    }
    batch.holdEnd = 0;
    batch.delayEnd = 0;
  }

  /** If the job was first of its key's batches, this lets the next one's interval run. */
  void leaveLine(StoredJob job, long now) {
    StoredJob next = job.inIntervalLine ? shard.intervals.leave(job) : null;
    job.intervalEnd = 0;
    job.leastLatencyMs = 0;
    if (next != null) {
      next.intervalEnd = Math.max(now, shard.intervals.restEnd(next));
      next.deadline = next.intervalEnd + next.leastLatencyMs;
      place(next, now);
      shard.orderKeys.reorder(next);
      shard.jobs.save(next);
    }
  }

  private void joinLine(StoredJob batch, long latencyMs, long now) {
    StoredJob ahead = shard.intervals.join(batch);
    batch.leastLatencyMs = latencyMs;
    batch.intervalEnd =
        ahead == null
            ? shard.intervals.restEnd(batch)
            : Math.min(Times.LAST_MS, Math.max(now, ahead.readyAt) + ruleOf(ahead).minIntervalMs());
    batch.deadline = Math.max(batch.runAt, batch.intervalEnd) + latencyMs;
  }

  private static void place(StoredJob batch, long now) {
    long ownEnd = Math.min(batch.holdEnd, batch.deadline - DEADLINE_MARGIN_MS);
    long end = Math.max(ownEnd, batch.intervalEnd);
    if (end > now || batch.startsAfter != StoredJob.NONE) {
      batch.status = Status.SCHEDULED;
      batch.readyAt = end;
    } else if (batch.status == Status.SCHEDULED) {
      batch.status = Status.READY;
      batch.readyAt = Math.min(batch.readyAt, now);
    }
  }

  private static BatchRule ruleOf(StoredJob batch) {
    return requireNonNull(batch.policy.batch());
  }
}
