package dev.sheaf.streamapp.internal.topology;

import java.util.HashSet;
import java.util.Set;

/**
 * Decides when one stream thread commits. The next stage sees a record only once it is committed,
 * so a thread that keeps up commits at once, for low latency. Commits cost throughput, so one that
 * has fallen behind commits seldom.
 */
final class CommitPace {

  /** A record that has waited this long shows that the thread is behind. */
  private static final long BEHIND_MS = 250;

  /**
   * The least time between commits while behind. It counts from the end of a commit, or slow
   * commits would leave no time for work.
   */
  private static final long GAP_WHEN_BEHIND_MS = 100;

  /**
   * The shorter gap that applies while some partition's enqueues are fresh, that is, have no
   * backlog before them. Their jobs need four commits to start, and should not wait for others'
   * backlog. A commit takes about twice as long again, since it writes what the gap has held back.
   */
  private static final long GAP_BESIDE_FRESH_MS = 25;

  /** How long after a fresh enqueue the shorter gap applies. */
  private static final long FRESH_HOLDS_MS = 1_000;

  /** With no record for this long, the backlog is gone. */
  private static final long DRAINED_MS = 10;

  /** Records that have been fetched, and that the thread will process without waiting. */
  interface Inbox {
    boolean hasRecords();
  }

  private final Set<Inbox> inboxes = new HashSet<>();
  private boolean committing;
  private long committedAt;
  private long busyAt;
  private long lateRecordAt;
  private long freshEnqueueAt = Long.MIN_VALUE / 2;

  void add(Inbox inbox) {
    inboxes.add(inbox);
  }

  void remove(Inbox inbox) {
    inboxes.remove(inbox);
  }

  /** To be called after each record, with the times before and after it. */
  void processed(long timestamp, long began, long now) {
    endCommit(began);
    busyAt = now;
    if (began - timestamp > BEHIND_MS) {
      lateRecordAt = now;
    }
  }

  /** To be called as well after a record of the enqueue topic. */
  void routed(long timestamp, long now) {
    if (now - timestamp <= BEHIND_MS) {
      freshEnqueueAt = now;
    }
  }

  void committing() {
    committing = true;
  }

  /**
   * To be called at each tick. Until the gap has passed, records that are already fetched come
   * first: at each commit Streams halves how many records it gives a task at a time, so eager
   * commits would end in a commit after every record.
   */
  boolean allowsCommit(long now) {
    endCommit(now);
    long gap =
        Math.abs(now - freshEnqueueAt) <= FRESH_HOLDS_MS ? GAP_BESIDE_FRESH_MS : GAP_WHEN_BEHIND_MS;
    return Math.abs(now - committedAt) >= gap || isCaughtUp(now);
  }

  /** Whether to wait for more records before a commit would gain nothing. */
  boolean isCaughtUp(long now) {
    boolean behind =
        Math.abs(now - lateRecordAt) <= BEHIND_MS && Math.abs(now - busyAt) <= DRAINED_MS;
    return !behind && !hasRecordsAtHand();
  }

  boolean hasRecordsAtHand() {
    for (Inbox inbox : inboxes) {
      if (inbox.hasRecords()) {
        return true;
      }
    }
    return false;
  }

  /** Streams does not say when a commit is over, but the next record or tick shows it. */
  private void endCommit(long now) {
    if (committing) {
      committing = false;
      committedAt = now;
      busyAt = now;
    }
  }
}
