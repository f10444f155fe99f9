package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.shard.state.TimeIndex;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.ArrayList;
import java.util.List;

/**
 * Answers a grant: seals the queue's most urgent jobs, leases them and writes them to the mailbox.
 */
final class Leasing {
  private static final int RECORD_BYTES = 262_144;
  private static final int GRANT_BYTES = 4 << 20;

  private Leasing() {}

  static void answer(ShardContext shard, Grant grant, long grantedAt, long now) {
    QueueState queue = shard.queues.find(grant.queue());
    List<Mail.Leased> record = new ArrayList<>();
    if (hasMailbox(shard, grant)
        && queue != null
        && !queue.isPaused()
        && now - shard.grantLateness.adjust(grantedAt, now) <= Grant.EXPIRY_MS
        && !shard.isDirect(queue.name)) {
      int recordBytes = 0;
      int grantBytes = 0;
      for (int i = 0; i < grant.count() && grantBytes < GRANT_BYTES; i++) {
        TimeIndex.Entry first = queue.lane(grant.large()).first();
        if (first == null) {
          break;
        }
        shard.currentJob = first.serial();
        Mail.Leased leased = lease(shard, shard.jobs.get(first.serial()), first.at(), grant, now);
        shard.currentJob = StoredJob.NONE;
        shard.jobs.trim();
        int bytes = leased.job().encodedSize();
        if (!record.isEmpty() && recordBytes + bytes > RECORD_BYTES) {
          deliver(shard, grant, record);
          record.clear();
          recordBytes = 0;
        }
        record.add(leased);
        recordBytes += bytes;
        grantBytes += bytes;
      }
    }
    deliver(shard, grant, record);
  }

  private static boolean hasMailbox(ShardContext shard, Grant grant) {
    return shard.outlet.exists(shard.layout.topics().batches(grant.pool()), grant.mailbox());
  }

  private static Mail.Leased lease(
      ShardContext shard, StoredJob job, long rank, Grant grant, long now) {
    shard.lifecycle.dequeue(job, Events.Seal.LEASE, now);
    job.status = Status.IN_FLIGHT;
    job.token = shard.counters.nextToken();
    job.listener =
        grant.wantsEndings()
            ? new StoredJob.Listener(grant.worker(), grant.pool(), grant.mailbox())
            : null;
    shard.jobs.save(job);
    shard.clocks.start(job, now);
    return new Mail.Leased(job.token, job.suspect, rank, shard.view(job));
  }

  /** Even an empty delivery tells the worker and the dispatcher to stop waiting for the grant. */
  static void deliver(ShardContext shard, Grant grant, List<Mail.Leased> jobs) {
    if (hasMailbox(shard, grant)) {
      Mail mail =
          new Mail.Delivery(grant.worker(), shard.number, grant.id(), grant.askedAt(), jobs);
      shard.outlet.send(
          shard.layout.topics().batches(grant.pool()), grant.mailbox(), null, mail.encode());
    }
    shard.offering.answered(grant);
  }
}
