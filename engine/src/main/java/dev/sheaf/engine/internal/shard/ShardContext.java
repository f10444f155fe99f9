package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.AsideRecords;
import dev.sheaf.engine.internal.shard.state.BufferedStore;
import dev.sheaf.engine.internal.shard.state.Errors;
import dev.sheaf.engine.internal.shard.state.Jobs;
import dev.sheaf.engine.internal.shard.state.OrderKeyQueues;
import dev.sheaf.engine.internal.shard.state.Payloads;
import dev.sheaf.engine.internal.shard.state.QueueState;
import dev.sheaf.engine.internal.shard.state.Queues;
import dev.sheaf.engine.internal.shard.state.ShardCounters;
import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Events;
import dev.sheaf.engine.internal.stage.FailureLog;
import dev.sheaf.engine.internal.stage.Lateness;
import dev.sheaf.engine.internal.stage.Layout;
import dev.sheaf.engine.internal.stage.Outlet;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One shard's state and surroundings, as every command sees them. */
final class ShardContext {
  final int number;
  final Layout layout;
  final Outlet outlet;
  final Events events;
  final BufferedStore store;
  final ShardCounters meta;
  final Queues queues;
  final Jobs jobs;
  final Payloads payloads;
  final Errors errors;
  final OrderKeyQueues lines;

  final AsideRecords aside;
  final FailureLog failures;
  final FoldAllowance allowance;
  final IntakeDelay delay;
  final Lateness grantLateness;

  /** The job that a grant or a timer is working on, and that is to blame if it throws. */
  long atHand = StoredJob.NONE;

  /** {@code earlier} is the context that a failed step has spoilt, if there is one. */
  ShardContext(ShardSetting setting, Outlet outlet, @Nullable ShardContext earlier) {
    this.number = setting.number();
    this.layout = setting.layout();
    this.outlet = outlet;
    this.events = setting.events();
    store = new BufferedStore(setting.store());
    meta = new ShardCounters(store, layout.shards());
    queues = new Queues(store);
    payloads = new Payloads(store);
    jobs = new Jobs(store, queues, payloads, setting.cache());
    errors = new Errors(store);
    lines = new OrderKeyQueues(store, jobs);
    aside = new AsideRecords(store);
    failures = earlier != null ? earlier.failures : new FailureLog(Events.StageKind.SHARD, events);
    allowance = earlier != null ? earlier.allowance : new FoldAllowance();
    delay = earlier != null ? earlier.delay : new IntakeDelay();
    grantLateness = earlier != null ? earlier.grantLateness : new Lateness();
  }

  /** Runs the action on a job that an index names. If it throws, that job is {@link #atHand}. */
  void workOn(long serial, Consumer<StoredJob> action) {
    atHand = serial;
    action.accept(jobs.get(serial));
    atHand = StoredJob.NONE;
    jobs.trim();
  }

  JobId id(StoredJob job) {
    return new JobId(job.serial, number);
  }

  QueueState queueOf(StoredJob job) {
    return queues.get(job.policy.queue());
  }

  JobView view(StoredJob job) {
    return view(job, payloads.json(job));
  }

  JobView view(StoredJob job, byte @Nullable [] payload) {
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
        payload);
  }

  /** Puts all that is changed in memory among the writes that {@link #store} holds. */
  void flush(long now) {
    jobs.flush();
    queues.flush(now);
    meta.flush();
  }
}
