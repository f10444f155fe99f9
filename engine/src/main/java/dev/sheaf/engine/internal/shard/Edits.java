package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.config.TypeEntry;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Move;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Applies an operator's patch to a job. The job stays in its shard, since no queue takes part in
 * choosing that, and so it meets its tenant and its batch key in the new queue too.
 *
 * <p>A job in flight counts against its old queue's limits until its run ends, so its move waits in
 * its policy until then. Its other settings have no effect before that, and change at once.
 */
final class Edits {
  private Edits() {}

  static Answer answer(ShardContext shard, StoredJob job, JobPatch patch, long now) {
    String obstacle = apply(shard, job, patch, now);
    return obstacle == null
        ? new Answer.Found(shard.view(job, null, now))
        : new Answer.Conflict("job " + shard.id(job) + " " + obstacle);
  }

  /** Returns null, or changes nothing and returns why the job cannot take the patch. */
  static @Nullable String apply(ShardContext shard, StoredJob job, JobPatch patch, long now) {
    Move asked = patch.move(now).after(job.policy.pending());
    boolean keepsTime =
        job.policy.orderKey() != null && Objects.equals(patch.readyAt(), job.readyAt);
    Move move =
        new Move(
            job.policy.queue().equals(asked.queue()) ? null : asked.queue(),
            keepsTime ? null : asked.readyAt());
    String obstacle = obstacle(shard, job, move);
    if (obstacle != null || patch.equals(JobPatch.EMPTY)) {
      return obstacle;
    }
    shard.lifecycle.seal(job, Events.Seal.EDIT, now);
    TypeEntry type = shard.typeOf(job.policy);
    job.policy = patch.applyTo(job.policy, type == null ? null : type.usual());
    if (patch.setsLatency()) {
      recountDeadline(shard, job);
    }
    if (job.status == Status.IN_FLIGHT) {
      job.policy = job.policy.withPending(move.goesNowhere() ? null : move);
    } else {
      move(shard, job, move, now);
    }
    shard.jobs.save(job);
    return null;
  }

  /** For a job whose run has just ended, and has decided its status. The caller saves it. */
  static void movePending(ShardContext shard, StoredJob job, long now) {
    Move move = job.policy.pending();
    if (move == null) {
      return;
    }
    job.policy = job.policy.withPending(null);
    String queue = move.queue();
    if (queue != null && !shard.queues.admits(queue)) {
      shard.lifecycle.recordError(
          job, new Failure("the job " + tooMany(queue), "internal", null), now);
      queue = null;
    }
    move(shard, job, new Move(queue, isFinished(job) ? null : move.readyAt()), now);
  }

  private static @Nullable String obstacle(ShardContext shard, StoredJob job, Move move) {
    Policy policy = job.policy;
    String queue = move.queue();
    if (isFinished(job)) {
      return "is " + job.status.label() + "; only a job that has not finished can be changed";
    } else if (policy.orderKey() != null && !move.goesNowhere()) {
      return "has an order_key, so its "
          + (queue != null ? "queue" : "ready_at")
          + " cannot change";
    } else if (queue == null) {
      return null;
    } else if (policy.unique() != null) {
      return "has a unique_key, so its queue cannot change";
    } else if (policy.large() != null && shard.isDirect(queue)) {
      return "has a large payload, which the direct queue " + Json.quote(queue) + " cannot take";
    }
    return shard.queues.admits(queue) ? null : tooMany(queue);
  }

  private static void move(ShardContext shard, StoredJob job, Move move, long now) {
    Long readyAt = move.readyAt();
    if (readyAt != null) {
      // Like a job that was enqueued with this run_at, it neither waits for an interval nor starts
      // one.
      shard.holds.leaveLine(job, now);
      job.runAt = readyAt;
      job.readyAt = readyAt;
      job.deadline = readyAt + job.policy.maxLatencyMs();
      job.status = readyAt > now ? Status.SCHEDULED : Status.READY;
    }
    if (move.queue() != null) {
      boolean wasInLine = job.inIntervalLine;
      long latencyMs = job.leastLatencyMs;
      shard.holds.leaveLine(job, now);
      shard.jobs.moveTo(move.queue(), job);
      if (wasInLine) {
        shard.holds.rejoinLine(job, latencyMs, now);
      }
    }
  }

  /** The new latency counts from where the old one did, and replaces those of all contributions. */
  private static void recountDeadline(ShardContext shard, StoredJob job) {
    long from = job.dequeuedAt != 0 ? job.readyAt : Math.max(job.runAt, job.intervalEnd);
    job.deadline = from + job.policy.maxLatencyMs();
    job.leastLatencyMs = job.inIntervalLine ? job.policy.maxLatencyMs() : 0;
    shard.orderKeys.reorder(job);
  }

  private static boolean isFinished(StoredJob job) {
    return job.status == Status.COMPLETED || job.status == Status.DEAD;
  }

  private static String tooMany(String queue) {
    return "cannot move to %s, which would pass the limit of %d queues that hold jobs in one shard"
        .formatted(Json.quote(queue), Limits.QUEUES_IN_SHARD);
  }
}
