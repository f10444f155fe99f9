package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import java.util.stream.LongStream;

/** One queue in one shard: its stored counts and ready jobs, and its recent activity. */
public final class QueueState {
  private static final int STATUSES = Status.values().length;

  /** The counts are by the ordinal of a {@link Status}. */
  record Stored(boolean paused, long[] jobs, long[] items) {
    Stored {
      MalformedException.unlessWithin(
          "the number of counts", Math.min(jobs.length, items.length), STATUSES, STATUSES);
    }
  }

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

  void read(byte[] value) {
    Stored read = Table.decode(value, Stored.class, V1Store::readQueue);
    stored = true;
    paused = read.paused;
    System.arraycopy(read.jobs, 0, jobs, 0, STATUSES);
    System.arraycopy(read.items, 0, items, 0, STATUSES);
    held = LongStream.of(jobs).sum();
  }

  byte[] encode() {
    return Table.encode(new Stored(paused, jobs, items));
  }
}
