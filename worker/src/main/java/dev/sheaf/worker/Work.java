package dev.sheaf.worker;

import dev.sheaf.client.Job;
import java.time.Duration;
import java.time.Instant;

/**
 * One run of a job. The last of {@link #snooze}, {@link #throttle}, {@link #throttleTenant}, {@link
 * #kill} and {@link #retryAt} to be called is its outcome once the handler ends, whether it returns
 * or throws. Only Sheaf implements this.
 *
 * @param <P> the payload class
 */
public interface Work<P> {
  Job job();

  P payload();

  /** Runs the job again after {@code delay}, with no attempt spent. */
  void snooze(Duration delay);

  /**
   * Puts the job back in its place with no attempt spent, and has its queue start nothing, on any
   * worker, until {@code hold} has passed. Jobs that have started go on. Of several holds the
   * longest wins, and resuming the queue lifts them all.
   *
   * <p>Verdicts on items apply first, so only the items that have none are put back. One marked for
   * {@link Item#retry} still fails, and spends an attempt.
   */
  default void throttle(Duration hold) {
    throw new UnsupportedOperationException(getClass().getName() + " does not implement throttle");
  }

  /**
   * Like {@link #throttle}, but holds only the jobs of this job's tenant in the queue. If the job
   * has no tenant, it holds the jobs that have none.
   */
  default void throttleTenant(Duration hold) {
    throw new UnsupportedOperationException(
        getClass().getName() + " does not implement throttleTenant");
  }

  /** Makes the job dead, however many retries it has left. */
  void kill(String reason);

  /** Fails the job, and names the time of its retry in place of the backoff. */
  void retryAt(Instant time, String reason);
}
