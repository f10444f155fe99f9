package dev.sheaf.protocol.internal.wire;

import static dev.sheaf.protocol.internal.wire.MalformedException.unlessWithin;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sheaf.protocol.internal.cron.CronCommand;
import dev.sheaf.protocol.internal.enqueue.JobPatch;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.json.Utf8;
import java.util.List;

/**
 * What a client asks of one shard. One about a job that is not there gets {@link Answer.NotFound}.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface Command {

  /** Answered by {@link Answer.Found}. */
  record Get(long serial) implements Command {}

  /** Answered by {@link Answer.History}. */
  record Errors(long serial) implements Command {}

  /** Answered by {@link Answer.Done}. */
  record Delete(long serial) implements Command {}

  /** Answered by {@link Answer.Found}, or by {@link Answer.Conflict} if in flight or completed. */
  record Retry(long serial) implements Command {}

  /**
   * A result that wants an answer: {@link Answer.Done} for a plain success, {@link Answer.Found}
   * for any other outcome, {@link Answer.Conflict} for verdicts that do not fit the job, and {@link
   * Answer.NotFound} if the job is not in flight under that token.
   */
  record Finish(long serial, long token, Outcome outcome) implements Command {
    /** The token that stands for whichever lease the job is under. */
    public static final long CURRENT_LEASE = 0;
  }

  /** Answered by {@link Answer.Done}, or by {@link Answer.Conflict} if too many are paused. */
  record Pause(String queue, boolean paused) implements Command {
    public Pause {
      unlessWithin("the length of a queue's name", Utf8.length(queue), 0, Limits.NAME_BYTES);
    }
  }

  /** Answered by {@link Answer.Queues}. */
  record Overview() implements Command {}

  /**
   * One slice of a listing, from serial {@code from} inclusive. Answered by {@link Answer.Page}.
   * With a limit of 0 it only counts the matches.
   */
  record ListJobs(JobFilter filter, long from, boolean descending, int limit, boolean payloads)
      implements Command {}

  /**
   * One slice of a bulk command over the serials {@code from} to {@code to}, inclusive. Answered by
   * {@link Answer.Tally}. Start with 0 and {@link Long#MAX_VALUE}; go on with what the tally says.
   */
  record Sweep(Action action, JobFilter filter, long from, long to) implements Command {
    /** The ordinals are part of format version 1. */
    public enum Action {
      COUNT,
      DELETE,
      RETRY
    }
  }

  /** Answered by {@link Answer.Found} with no payload, or by {@link Answer.Conflict}. */
  record Patch(long serial, JobPatch patch) implements Command {}

  /** Like a {@link Sweep}. It passes over the jobs that cannot take the patch. */
  record PatchAll(JobFilter filter, JobPatch patch, long from, long to) implements Command {}

  /** Answered by {@link Answer.Tenants}. */
  record Tenants(String queue) implements Command {}

  /** Which of these large payloads the shard needs. Answered by {@link Answer.PayloadsInUse}. */
  record PayloadsInUse(List<String> ids) implements Command {}

  /** About the shard's schedules. */
  record Cron(CronCommand command) implements Command {}

  /**
   * One slice of a ranking, from serial {@code from} downwards. Answered by {@link Answer.Ranked}.
   */
  record RankJobs(JobFilter filter, Ranking ranking, long from) implements Command {}

  /** Which of these refusals were sent again. Answered by {@link Answer.Resends}. */
  record Resends(List<String> refusals) implements Command {}

  /**
   * Replaces a refusal's mark. Answered by {@link Answer.Done}, or by {@link Answer.Conflict} if
   * the time of the mark that is there is not {@code seenAt}.
   */
  record MarkResend(String refusal, long seenAt, Resend resend) implements Command {}

  /** About the records that the shard has set aside. */
  record Aside(Verb verb, long serial) implements Command {
    public enum Verb {
      /** The next few from this serial on, as {@link Answer.AsideRecords}. */
      LIST,
      /** Answered by {@link Answer.Done}, or by {@link Answer.Conflict} if it fails again. */
      REPLAY,
      /** Answered by {@link Answer.Done}. */
      DELETE
    }
  }
}
