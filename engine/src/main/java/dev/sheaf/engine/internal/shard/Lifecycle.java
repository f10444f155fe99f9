package dev.sheaf.engine.internal.shard;

import com.fasterxml.jackson.databind.node.ObjectNode;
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
 *           -> scheduled    no longer quiet; patched; put off, because the shard threw on it
 * in_flight -> completed
 *           -> scheduled    a failure or a snooze
 *           -> ready        handed back, throttled, lapsed or stalled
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

  /**
   * Puts a job last in its order key, if it has one. This seals the job before it, since an item
   * that joined that one later would overtake this job.
   */
  void joinOrderKey(StoredJob job, long now) {
    StoredJob last = shard.orderKeys.last(job.policy);
    if (last != null) {
      seal(last, Events.Seal.ORDER, now);
    }
    shard.orderKeys.join(job, last);
  }

  /** Closes an open batch to contributions, and ends its {@code max_delay}. Ignores other jobs. */
  void seal(StoredJob job, Events.Seal reason, long now) {
    if (!job.isOpen()) {
      return;
    }
    job.sealed = true;
    shard.payloads.seal(job);
    shard.holds.sealed(job, now);
    shard.jobs.save(job);
    shard.events.sealed(job.policy.queue(), reason, job.items);
  }

  /** Seals and counts a job that is about to go to a worker or a direct topic. */
  void dequeue(StoredJob job, Events.Seal reason, long now) {
    shard.holds.started(job, now);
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

  /** Makes the job ready with the deadline that it had, and so in its old place. */
  void requeue(StoredJob job, long now) {
    job.status = Status.READY;
    Edits.movePending(shard, job, now);
    shard.jobs.save(job);
  }

  /** Lets the job run again at {@code readyAt}, with a deadline that counts from then. */
  void runAgainAt(StoredJob job, long readyAt, long now) {
    job.readyAt = Math.max(readyAt, now);
    job.deadline = job.readyAt + job.policy.maxLatencyMs();
    job.status = readyAt > now ? Status.SCHEDULED : Status.READY;
    Edits.movePending(shard, job, now);
    shard.orderKeys.reorder(job);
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
    ObjectNode json =
        JobJson.job(shard.view(job, payload, now)).set("error", JobJson.error(lastError));
    shard.outlet.send(
        shard.layout.topics().dead(),
        Outlet.BY_KEY,
        shard.id(job).toString().getBytes(StandardCharsets.UTF_8),
        Json.bytes(json));
  }

  /** A sealed job, not yet saved, that takes over some of {@code parent}'s items. */
  StoredJob child(StoredJob parent, Payload.Listed items, long now) {
    StoredJob child = shard.jobs.create(shard.newSerial(now), parent.policy);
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
    shard.jobs.traces.inherit(child, parent);
    return child;
  }

  /** Deletes the job from the store. The object keeps its fields, so that a reply can show it. */
  void remove(StoredJob job, long now) {
    shard.holds.leaveLine(job, now);
    shard.orderKeys.leave(job);
    shard.payloads.clear(job);
    shard.errors.clear(job);
    shard.jobs.remove(job);
    Chunks.freeUnlessHeld(shard, job.policy);
  }

  private void finish(StoredJob job, Status status, long retentionMs, long now) {
    job.status = status;
    job.purgeAt = now + retentionMs;
    Edits.movePending(shard, job, now);
    if (retentionMs == 0) {
      remove(job, now);
    } else {
      releaseUniqueKey(job, UniqueRule.Scope.ACTIVE);
      shard.orderKeys.leave(job);
      shard.jobs.save(job);
    }
  }

  private static void releaseUniqueKey(StoredJob job, UniqueRule.Scope ending) {
    UniqueRule unique = job.policy.unique();
    job.holdsUniqueKey &= unique != null && unique.scope() != ending;
  }
}
