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

  /**
   * Its ready jobs, in two lanes. Only some workers have room for a large payload, and the other
   * jobs must not wait for them.
   */
  public final ReadyJobs ready;

  public final ReadyJobs readyLarge;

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

  QueueState(String name, ReadyJobs ready, ReadyJobs readyLarge, TimeIndex blocked) {
    this.name = name;
    this.ready = ready;
    this.readyLarge = readyLarge;
    this.blocked = blocked;
  }

  public ReadyJobs lane(boolean large) {
    return large ? readyLarge : ready;
  }

  /** Whether the most urgent ready job has a large payload. */
  public boolean isLargeFirst() {
    TimeIndex.Entry large = readyLarge.first();
    TimeIndex.Entry small = ready.first();
    return large != null && (small == null || large.compareTo(small) < 0);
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
    TimeIndex.Entry first = paused ? null : lane(isLargeFirst()).first();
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
