package dev.sheaf.worker.internal.slots;

import dev.sheaf.protocol.internal.enqueue.Limits;
import java.util.HashSet;
import java.util.Set;

/**
 * The memory that a process has for large payloads: which job may fetch its payload now, and how
 * many more such jobs to ask for. A job that waits costs nothing, so any number may arrive. One job
 * is let in even if its payload is above the budget.
 *
 * <pre>
 * arrived -> admitted -> (fetching) -> left
 * </pre>
 *
 * <p>Every method ignores a job whose payload is not large. Not thread-safe.
 */
public final class LargeRoom {
  private static final long FIRST_PAUSE_MS = 1_000;
  private static final long LONGEST_PAUSE_MS = 30_000;

  private final long budget;
  private final int maxFetches;
  private final Set<HeldLease> waiting = new HashSet<>();
  private final Set<HeldLease> admitted = new HashSet<>();
  private final Set<HeldLease> fetching = new HashSet<>();
  private long used;

  /** A job's size is not known until it comes, so room is counted in the largest recent size. */
  private long expected = Limits.LARGE_PAYLOAD_BYTES;

  private long pauseMs;
  private long pausedUntil;

  /** {@code budget} is in bytes of payload. */
  public LargeRoom(long budget, int maxFetches) {
    this.budget = budget;
    this.maxFetches = maxFetches;
  }

  /** How many more large jobs could be admitted now. */
  public long room(long now) {
    if (isPaused(now) || !waiting.isEmpty() || fetching.size() >= maxFetches) {
      return 0;
    }
    return Math.max(admitted.isEmpty() ? 1 : 0, (budget - used) / expected);
  }

  /** Whether a fetch has failed so lately that large jobs should go to other workers. */
  public boolean isPaused(long now) {
    return now < pausedUntil;
  }

  public int waiting() {
    return waiting.size();
  }

  public void arrived(HeldLease job) {
    if (job.isLarge()) {
      waiting.add(job);
      expected = Math.max(job.largeBytes, expected / 2);
    }
  }

  public boolean fits(HeldLease job) {
    return !job.isLarge()
        || (fetching.size() < maxFetches
            && (admitted.isEmpty() || used + job.largeBytes <= budget));
  }

  public void admit(HeldLease job) {
    if (job.isLarge() && waiting.remove(job)) {
      admitted.add(job);
      used += job.largeBytes;
    }
  }

  public void fetchBegins(HeldLease job) {
    fetching.add(job);
  }

  public boolean isFetching(HeldLease job) {
    return job.isLarge() && fetching.contains(job);
  }

  boolean isAnyFetching() {
    return !fetching.isEmpty();
  }

  /** The broker has answered, if only to prove that the payload is broken. */
  public void fetchEnded(HeldLease job) {
    fetching.remove(job);
    pauseMs = 0;
  }

  /** Begins a pause, which doubles for as long as fetches fail. */
  public void fetchFailed(HeldLease job, long now) {
    fetching.remove(job);
    if (!isPaused(now)) {
      pauseMs = Math.min(LONGEST_PAUSE_MS, Math.max(FIRST_PAUSE_MS, 2 * pauseMs));
      pausedUntil = now + pauseMs;
    }
  }

  /** The job waits no more, or its payload is garbage. */
  public void left(HeldLease job) {
    if (job.isLarge()) {
      waiting.remove(job);
      fetching.remove(job);
      used -= admitted.remove(job) ? job.largeBytes : 0;
    }
  }
}
