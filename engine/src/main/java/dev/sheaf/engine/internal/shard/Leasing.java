package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.dispatch.Grant;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.shard.state.TimeIndex;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.protocol.internal.config.Rate;
import dev.sheaf.protocol.internal.enqueue.Times;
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
    if (grant.id() == Mail.STANDING) {
      shard.standing.keep(grant, grantedAt, now);
      return;
    }
    QueueState queue = shard.queues.find(grant.queue());
    Grant.Terms terms = grant.terms();
    if (grant.count() == 0 && terms != null) {
      if (queue != null) {
        queue.notice(terms.held(), now);
      }
      shard.offering.answered(grant);
    } else if (queue != null
        && now - shard.grantLateness.adjust(grantedAt, now) <= Grant.EXPIRY_MS
        && mayLease(shard, queue, grant, now)) {
      leaseFrom(shard, queue, grant, now);
    } else {
      deliver(shard, grant, List.of());
    }
  }

  static boolean mayLease(ShardContext shard, QueueState queue, Grant grant, long now) {
    Grant.Terms terms = grant.terms();
    // A grant behind an offer from before this shard's start may have been answered before.
    boolean withinTerms =
        terms == null
            ? shard.limitsOf(queue.name).whole().isNone()
            : terms.offeredAt() >= shard.startedAt
                && now >= terms.offeredAt()
                && now - terms.offeredAt() <= terms.validMs();
    return withinTerms
        && hasMailbox(shard, grant)
        && !queue.isPaused()
        && !queue.isThrottled(grant.lane(), now)
        && !shard.isDirect(queue.name);
  }

  static void leaseFrom(ShardContext shard, QueueState queue, Grant grant, long now) {
    Grant.Terms terms = grant.terms();
    long passed = terms != null && terms.continues() ? queue.itemsPassed : 0;
    long mostItems = terms == null || terms.items() == 0 ? Long.MAX_VALUE : terms.items() - passed;
    long room = grant.jobBytes() == 0 ? Long.MAX_VALUE : (long) grant.jobBytes() * grant.count();
    List<Mail.Leased> record = new ArrayList<>();
    int recordBytes = 0;
    int grantBytes = 0;
    long items = 0;
    for (int i = 0;
        i < grant.count() && grantBytes < GRANT_BYTES && room > 0 && items < mostItems;
        i++) {
      shard.queues.tenants.settle(now);
      TimeIndex.Entry first = queue.lane(grant.lane()).first();
      if (first == null) {
        break;
      }
      shard.currentJob = first.serial();
      Mail.Leased leased = lease(shard, shard.jobs.get(first.serial()), first.at(), grant, i, now);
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
      room -= requireNonNull(leased.job().payload()).length;
      items += Math.max(1, leased.job().items());
      queue.startedJobs++;
    }
    queue.startedItems += items;
    queue.itemsPassed = Math.max(0, items - mostItems);
    Rate rate = shard.limitsOf(queue.name).whole().rate();
    if (queue.itemsPassed > 0 && rate != null) {
      shard.queues.owe(
          queue, now + (long) Math.min(Times.LAST_MS, queue.itemsPassed / rate.eachMs()));
    }
    deliver(shard, grant, record);
  }

  private static boolean hasMailbox(ShardContext shard, Grant grant) {
    return shard.outlet.exists(shard.layout.topics().batches(grant.pool()), grant.mailbox());
  }

  private static Mail.Leased lease(
      ShardContext shard, StoredJob job, long deadline, Grant grant, int place, long now) {
    boolean paced = job.policy.tenant() != null && shard.queues.tenants.started(job, now);
    shard.lifecycle.dequeue(job, Events.Seal.LEASE, now);
    job.status = Status.IN_FLIGHT;
    job.token = shard.counters.nextToken();
    job.listener =
        grant.wantsEndings()
            ? new StoredJob.Listener(grant.worker(), grant.pool(), grant.mailbox())
            : null;
    shard.jobs.save(job);
    shard.clocks.start(job, now);
    Grant.Turn turn = grant.turn();
    long rank = turn == null ? deadline : Math.min(deadline, turn.deadline());
    paced |= grant.terms() != null && grant.terms().paced();
    return new Mail.Leased(
        job.token,
        job.suspect,
        rank,
        shard.view(job, now),
        paced,
        turn == null ? 0 : turn.of(place, grant.count()));
  }

  /** Even an empty delivery tells the worker and the dispatcher to stop waiting for the grant. */
  static void deliver(ShardContext shard, Grant grant, List<Mail.Leased> jobs) {
    if (hasMailbox(shard, grant)) {
      Mail mail =
          new Mail.Delivery(grant.worker(), shard.number, grant.id(), grant.askedAt(), jobs);
      shard.outlet.send(
          shard.layout.topics().batches(grant.pool()), grant.mailbox(), null, mail.encode());
    }
    if (grant.id() != Mail.STANDING) {
      shard.offering.answered(grant);
    }
  }
}
