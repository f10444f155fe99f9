package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;

/** One queue in one shard: its stored counts and ready jobs, and its recent activity. */
public final class QueueState {
  private static final int STATUSES = Status.values().length;

  public final String name;
  public final ReadyJobs ready;

  /** The ready jobs that wait for an earlier one of their order key, by deadline. */
  final TimeIndex blocked;

  // Memory only, for the dispatcher and the dashboard.

  public long arrivals;
  public long runs;
  public long runMs;
  public long enqueuedItems;
  public long leasedJobs;
  public long leasedItems;
  public long completedItems;

  final long[] jobs = new long[STATUSES];
  final long[] items = new long[STATUSES];
  boolean paused;
  boolean stored;
  long held;
  long changedAt;

  QueueState(String name, ReadyJobs ready, TimeIndex blocked) {
    this.name = name;
    this.ready = ready;
    this.blocked = blocked;
  }

  public boolean isPaused() {
    return paused;
  }

  public long jobs(Status status) {
    return jobs[status.ordinal()];
  }

  public boolean holdsJobs() {
    return held > 0;
  }

  public QueueView view() {
    TimeIndex.Entry first = paused ? null : ready.first();
    TimeIndex.Entry firstBlocked = paused ? null : blocked.first();
    return new QueueView(
        name,
        paused,
        jobs.clone(),
        items.clone(),
        first == null ? 0 : first.at(),
        firstBlocked == null ? 0 : firstBlocked.at(),
        new QueueView.Flow(enqueuedItems, leasedJobs, leasedItems, completedItems));
  }

  void read(In in) {
    stored = true;
    paused = in.flag();
    for (int i = 0; i < STATUSES; i++) {
      jobs[i] = in.number();
      items[i] = in.number();
      held += jobs[i];
    }
  }

  byte[] encode() {
    Out out = Table.value().flag(paused);
    for (int i = 0; i < STATUSES; i++) {
      out.number(jobs[i]).number(items[i]);
    }
    return out.toBytes();
  }
}
