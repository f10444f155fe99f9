package dev.sheaf.engine.internal.shard;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.Status;
import java.nio.charset.StandardCharsets;

/**
 * The changes of status that several commands share. Each saves the job.
 *
 * <pre>
 * new       -> scheduled | ready
 * scheduled -> ready        its time comes; a held batch is sealed; by hand
 * ready     -> in_flight    a lease
 *           -> completed    written to a direct topic
 *           -> scheduled    put off, because the shard threw on it
 * in_flight -> completed
 *           -> scheduled    a failure or a snooze
 *           -> ready        handed back, lapsed or stalled
 *           -> dead         killed, out of retries, or the fifth stall
 *           -> (halves)     bisected
 * dead      -> ready        by hand
 * any       -> (gone)       deleted, or purged when its retention ends
 * </pre>
 */
final class Lifecycle {
  private final ShardContext shard;

  Lifecycle(ShardContext shard) {
    this.shard = shard;
  }

  /** Puts a job last in its order key, if it has one. The job before it can then gain no more. */
  void joinLine(StoredJob job, long now) {
    StoredJob last = shard.lines.last(job.policy);
    if (last != null) {
      seal(last, Events.Seal.ORDER, now);
    }
    shard.lines.join(job, last);
  }

  /** Does nothing unless the job is an open batch. Ends its {@code max_delay}. */
  void seal(StoredJob job, Events.Seal reason, long now) {
    if (!job.isOpen()) {
      return;
    }
    job.sealed = true;
    shard.payloads.seal(job);
    if (job.status == Status.SCHEDULED) {
      job.status = Status.READY;
      job.readyAt = Math.min(job.readyAt, now);
    }
    shard.jobs.save(job);
    shard.events.sealed(job.policy.queue(), reason, job.items);
  }

  /** What leaving for a worker and leaving for a direct topic have in common. */
  void dequeue(StoredJob job, Events.Seal reason, long now) {
    seal(job, reason, now);
    if (job.dequeuedAt < job.readyAt) {
      shard.events.leased(job.policy.queue(), Math.max(0, now - job.readyAt), now > job.deadline);
      QueueState queue = shard.queueOf(job);
      queue.leasedJobs++;
      queue.leasedItems += job.items;
    }
    job.dequeuedAt = now;
    releaseUniqueKey(job, UniqueRule.Scope.QUEUED);
  }

  /** Back to waiting, in the place that it had. */
  void requeue(StoredJob job) {
    job.status = Status.READY;
    shard.jobs.save(job);
  }

  /** To run again at {@code readyAt}, with a deadline that counts from then. */
  void runAgainAt(StoredJob job, long readyAt, long now) {
    job.readyAt = Math.max(readyAt, now);
    job.deadline = job.readyAt + job.policy.maxLatencyMs();
    job.status = readyAt > now ? Status.SCHEDULED : Status.READY;
    shard.lines.reorder(job);
    shard.jobs.save(job);
  }

  void complete(StoredJob job, long now) {
    job.completedAt = now;
    shard.queueOf(job).completedItems += job.items;
    shard.events.ended(job.policy.queue(), Events.Ending.COMPLETED);
    finish(job, Status.COMPLETED, job.policy.effectiveRetention().completedMs(), now);
  }

  /** Notes an error against the attempt that is under way. */
  ErrorView recordError(StoredJob job, Failure failure, long now) {
    ErrorView error = new ErrorView(job.attempts + 1, failure, job.dequeuedAt, now);
    shard.errors.add(job, error);
    job.failedAt = now;
    return error;
  }

  void die(StoredJob job, ErrorView lastError, long now) {
    byte[] payload = shard.payloads.json(job);
    shard.events.ended(job.policy.queue(), Events.Ending.DEAD);
    finish(job, Status.DEAD, job.policy.effectiveRetention().deadMs(), now);
    ObjectNode json = JobJson.job(shard.view(job, payload)).set("error", JobJson.error(lastError));
    shard.outlet.send(
        shard.layout.topics().dead(),
        Outlet.BY_KEY,
        shard.id(job).toString().getBytes(StandardCharsets.UTF_8),
        Json.bytes(json));
  }

  /** A sealed job, not yet saved, that takes over some of {@code parent}'s items. */
  StoredJob child(StoredJob parent, Payload.Listed items, long now) {
    StoredJob child =
        shard.jobs.create(shard.meta.nextSerial(now << Routed.AGE_SHIFT), parent.policy);
    child.parent = parent.serial;
    child.sealed = true;
    child.status = Status.SCHEDULED;
    child.attempts = parent.attempts;
    child.stalls = parent.stalls;
    child.runAt = parent.runAt;
    child.readyAt = parent.readyAt;
    child.deadline = parent.deadline;
    child.dequeuedAt = parent.dequeuedAt;
    shard.payloads.set(child, items);
    return child;
  }

  /** The object keeps its last status, for an answer that shows it. */
  void remove(StoredJob job) {
    shard.lines.leave(job);
    shard.payloads.clear(job);
    shard.errors.clear(job);
    shard.jobs.remove(job);
  }

  private void finish(StoredJob job, Status status, long retentionMs, long now) {
    job.status = status;
    job.purgeAt = now + retentionMs;
    if (retentionMs == 0) {
      remove(job);
    } else {
      releaseUniqueKey(job, UniqueRule.Scope.ACTIVE);
      shard.lines.leave(job);
      shard.jobs.save(job);
    }
  }

  private static void releaseUniqueKey(StoredJob job, UniqueRule.Scope ending) {
    UniqueRule unique = job.policy.unique();
    job.holdsUniqueKey &= unique != null && unique.scope() != ending;
  }
}
