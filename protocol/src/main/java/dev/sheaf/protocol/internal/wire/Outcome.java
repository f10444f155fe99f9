package dev.sheaf.protocol.internal.wire;

import static dev.sheaf.protocol.internal.wire.MalformedException.unlessWithin;

import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Times;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended. Items that have no verdict share it.
 *
 * @param time for a failure, when to retry, or 0 for the backoff; for a snooze or a throttle, how
 *     long
 * @param judged null if no item has a verdict
 * @param runMs how long the handler took, or -1 if unknown
 */
public record Outcome(
    Kind kind, long time, @Nullable Failure failure, @Nullable Verdicts judged, long runMs)
    implements Result.Report {

  /** The ordinals are part of format version 1. */
  public enum Kind {
    DONE,
    FAILED,
    SNOOZED,
    KILLED,
    /** The job goes back, and its queue starts nothing for a time. */
    THROTTLED,
    /** Likewise, for the job's tenant in that queue. */
    TENANT_THROTTLED
  }

  public Outcome {
    unlessWithin("an outcome's time", time, 0, Times.LAST_MS);
    unlessWithin("a run's length", runMs, -1, Limits.DURATION_MS);
    judged = judged == null || judged.isEmpty() ? null : judged;
  }

  public static Outcome done() {
    return new Outcome(Kind.DONE, 0, null, null, -1);
  }

  public static Outcome failed(Failure failure) {
    return failed(failure, 0);
  }

  public static Outcome failed(Failure failure, long retryAt) {
    return new Outcome(Kind.FAILED, retryAt, failure, null, -1);
  }

  public static Outcome snoozed(long delayMs) {
    return new Outcome(Kind.SNOOZED, delayMs, null, null, -1);
  }

  public static Outcome throttled(long forMs, boolean onlyTenant) {
    return new Outcome(onlyTenant ? Kind.TENANT_THROTTLED : Kind.THROTTLED, forMs, null, null, -1);
  }

  public static Outcome killed(Failure failure) {
    return new Outcome(Kind.KILLED, 0, failure, null, -1);
  }

  public Verdicts verdicts() {
    return judged == null ? Verdicts.NONE : judged;
  }

  /** Every other outcome may make the shard read or rewrite the job's whole payload. */
  public boolean isPlainSuccess() {
    return kind == Kind.DONE && judged == null;
  }

  public Outcome with(Verdicts itemVerdicts) {
    return new Outcome(kind, time, failure, itemVerdicts, runMs);
  }

  public Outcome took(long millis) {
    return new Outcome(kind, time, failure, judged, millis);
  }
}
