package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Times;
import org.jspecify.annotations.Nullable;

/**
 * How a run ended. Items that have no verdict share it.
 *
 * @param time for a failure, when to retry, or 0 for the backoff; for a snooze, how long
 * @param runMs how long the handler took, or -1 if unknown
 */
public record Outcome(
    Kind kind, long time, @Nullable Failure failure, Verdicts verdicts, long runMs)
    implements Result.Report {
  private static final Kind[] KINDS = Kind.values();

  /** The ordinals are part of the wire format. */
  public enum Kind {
    DONE,
    FAILED,
    SNOOZED,
    KILLED
  }

  public static Outcome done() {
    return new Outcome(Kind.DONE, 0, null, Verdicts.NONE, -1);
  }

  public static Outcome failed(Failure failure) {
    return failed(failure, 0);
  }

  public static Outcome failed(Failure failure, long retryAt) {
    return new Outcome(Kind.FAILED, retryAt, failure, Verdicts.NONE, -1);
  }

  public static Outcome snoozed(long delayMs) {
    return new Outcome(Kind.SNOOZED, delayMs, null, Verdicts.NONE, -1);
  }

  public static Outcome killed(Failure failure) {
    return new Outcome(Kind.KILLED, 0, failure, Verdicts.NONE, -1);
  }

  /** Every other outcome may make the shard read or rewrite the job's whole payload. */
  public boolean isPlainSuccess() {
    return kind == Kind.DONE && verdicts.isEmpty();
  }

  public Outcome with(Verdicts itemVerdicts) {
    return new Outcome(kind, time, failure, itemVerdicts, runMs);
  }

  public Outcome took(long millis) {
    return new Outcome(kind, time, failure, verdicts, millis);
  }

  static Outcome read(In in) {
    return new Outcome(
        in.choice(KINDS),
        in.upTo(Times.LAST_MS),
        in.optional(Failure::read),
        Verdicts.read(in),
        in.upTo(Limits.DURATION_MS) - 1);
  }

  static void write(Out out, Outcome outcome) {
    out.choice(outcome.kind).number(outcome.time).optional(outcome.failure, Failure::write);
    Verdicts.write(out, outcome.verdicts);
    out.number(outcome.runMs + 1);
  }
}
