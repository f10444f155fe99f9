package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.fold.FoldAllowance;
import dev.sheaf.engine.internal.route.Routed;
import dev.sheaf.engine.internal.shard.state.AsideRecords;
import dev.sheaf.engine.internal.shard.state.BufferedStore;
import dev.sheaf.engine.internal.shard.state.Errors;
import dev.sheaf.engine.internal.shard.state.Expiring;
import dev.sheaf.engine.internal.shard.state.IntervalLines;
import dev.sheaf.engine.internal.shard.state.Jobs;
import dev.sheaf.engine.internal.shard.state.OrderKeyQueues;
import dev.sheaf.engine.internal.shard.state.Payloads;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.Queues;
import dev.sheaf.engine.internal.shard.state.Receipts;
import dev.sheaf.engine.internal.shard.state.Schedules;
import dev.sheaf.engine.internal.shard.state.ShardCounters;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.FailureLog;
import dev.sheaf.engine.internal.stage.Lateness;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.QueueLimits;
import dev.sheaf.protocol.internal.config.TypeEntry;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Traceparents;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One shard's state and surroundings, as each of its steps sees them. Nothing that a step stores or
 * sends leaves this object before {@link #release}, so {@link Shard} can take a failed step back by
 * throwing the object away.
 */
final class ShardContext {
  final int number;
  final Layout layout;
  final Events events;
  final HeldOutlet outlet;

  // Read from the store.
  final BufferedStore store;
  final ShardCounters counters;
  final Queues queues;
  final Payloads payloads;
  final Jobs jobs;
  final Errors errors;
  final OrderKeyQueues orderKeys;
  final Expiring expiring;
  final Receipts receipts;
  final IntervalLines intervals;
  final AsideRecords aside;
  final Schedules schedules;

  // In memory only.
  final FailureLog failures;
  final FoldAllowance allowance;
  final IntakeDelay intakeDelay;
  final Lateness grantLateness;
  final Lifecycle lifecycle = new Lifecycle(this);
  final Holds holds = new Holds(this);
  final Timers timers = new Timers(this);
  final WaitingGrants standing = new WaitingGrants(this);
  final Offering offering;
  final LeaseClocks clocks;
  final long startedAt;
  private Configuration configuration;

  /** The job that a grant or a timer is working on, and that is to blame if it throws. */
  long currentJob = StoredJob.NONE;

  /** Starts from the store, and takes what is not stored from {@code earlier}, if there is one. */
  ShardContext(ShardSetting setting, @Nullable ShardContext earlier, long now) {
    number = setting.number();
    layout = setting.layout();
    events = setting.events();
    outlet = new HeldOutlet(setting.outlet());
    store = new BufferedStore(setting.store());
    counters = new ShardCounters(store, layout.shards());
    configuration = outlet.configuration();
    startedAt = earlier != null ? earlier.startedAt : now;
    queues = new Queues(store, this::limitsOf, setting.cache().shareBytes());
    payloads = new Payloads(store);
    jobs = new Jobs(store, queues, payloads, setting.cache());
    errors = new Errors(store);
    orderKeys = new OrderKeyQueues(store, jobs);
    expiring = new Expiring(store, counters);
    receipts = new Receipts(expiring, number);
    intervals = new IntervalLines(store, jobs, expiring);
    aside = new AsideRecords(store);
    schedules = new Schedules(store);
    failures = earlier != null ? earlier.failures : new FailureLog(Events.StageKind.SHARD, events);
    allowance = earlier != null ? earlier.allowance : new FoldAllowance();
    intakeDelay = earlier != null ? earlier.intakeDelay : new IntakeDelay();
    grantLateness = earlier != null ? earlier.grantLateness : new Lateness();
    offering = new Offering(this, earlier != null ? earlier.offering : null);
    clocks = new LeaseClocks(this, earlier != null ? earlier.clocks : null, now);
  }

  /** Direct queues take no limits. */
  QueueLimits limitsOf(String queue) {
    return configuration.queues().isEmpty() || isDirect(queue)
        ? QueueLimits.NONE
        : configuration.queue(queue);
  }

  @Nullable TypeEntry typeOf(Policy policy) {
    return configuration.type(policy.type());
  }

  /** Applies a change of the configuration to the jobs that wait, if there was one. */
  @SuppressWarnings("ReferenceEquality") // It is the same object until it changes.
  void followConfiguration() {
    Configuration earlier = configuration;
    configuration = outlet.configuration();
    if (configuration != earlier) {
      for (QueueState queue : queues.all()) {
        if (!earlier.queue(queue.name).equals(configuration.queue(queue.name))) {
          queues.tenants.reconsider(queue);
        }
      }
    }
  }

  /**
   * Runs the action on a job that an index names. If it throws, that job is {@link #currentJob}.
   */
  void workOn(long serial, Slice slice, Consumer<StoredJob> action) {
    currentJob = serial;
    StoredJob job = jobs.get(serial);
    slice.spend(job);
    action.accept(job);
    currentJob = StoredJob.NONE;
    jobs.trim();
  }

  /** Whether the queue's jobs are written to a topic of their own, and go to no worker. */
  boolean isDirect(String queue) {
    return layout.directQueues().contains(queue);
  }

  /**
   * Returns a serial for something that comes from no enqueue, such as half of a bisected batch.
   */
  long newSerial(long now) {
    return counters.nextSerial(now << Routed.AGE_SHIFT);
  }

  JobId id(StoredJob job) {
    return new JobId(job.serial, number);
  }

  QueueState queueOf(StoredJob job) {
    return queues.get(job.policy.queue());
  }

  JobView view(StoredJob job, long now) {
    return view(job, payloads.json(job), now);
  }

  JobView view(StoredJob job, byte @Nullable [] payload, long now) {
    return view(job, payload, jobs.traces.of(job), now);
  }

  /** Every contribution may get a receipt, so that leaves out what grows with the batch. */
  JobView receiptView(StoredJob job, long now) {
    return view(job, null, Traceparents.NONE, now);
  }

  private JobView view(StoredJob job, byte @Nullable [] payload, Traceparents traces, long now) {
    return new JobView(
        id(job),
        job.policy,
        job.status,
        job.attempts,
        job.stalls,
        job.items,
        job.sealed,
        new JobView.Timeline(
            job.runAt,
            job.readyAt,
            job.deadline,
            job.dequeuedAt,
            job.failedAt,
            job.completedAt,
            job.purgeAt),
        job.parent == StoredJob.NONE ? null : new JobId(job.parent, number),
        job.reasons,
        payload,
        Waiting.reasonOf(this, job, now),
        traces.orNull());
  }

  /** Encodes all that has changed in memory. This may still throw, so the writes are still held. */
  void flush(long now) {
    jobs.flush();
    queues.flush(now);
    expiring.flush();
    counters.flush();
  }

  /** Stores and sends what {@link #flush} has made ready. */
  void release() {
    store.flush();
    outlet.release();
  }
}
