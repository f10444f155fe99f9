package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.sheaf.protocol.internal.cron.GroupView;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the service says to an enqueue that wants a receipt, or to a {@link Command}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, include = JsonTypeInfo.As.WRAPPER_OBJECT)
public sealed interface Answer {
  /** The {@code next} of a page or a tally that has reached the end. */
  long FINISHED = -1;

  /** A receipt. */
  record Accepted(JobView job, boolean folded, boolean duplicate) implements Answer {}

  /** The enqueue went to the rejected topic, or the command cannot be taken as it is. */
  record Refused(Refusal.Kind kind, String field, String message) implements Answer {
    public static Refused of(Refusal refusal) {
      return new Refused(refusal.kind(), refusal.field(), refusal.getMessage());
    }

    public Refusal refusal() {
      return new Refusal(kind, field, message);
    }
  }

  /** The job, with its payload. */
  record Found(JobView job) implements Answer {}

  /** No such job, or none in the state that the command needs. */
  record NotFound() implements Answer {}

  /** The command took effect. */
  record Done() implements Answer {}

  /** The command cannot apply, and nothing changed. */
  record Conflict(String message) implements Answer {}

  /** A job's last errors, oldest first. */
  record History(List<ErrorView> errors) implements Answer {}

  /**
   * Every match before serial {@code next}, where the listing goes on. A slice is bounded in work
   * and in bytes, so a page may be short or empty without being the last.
   */
  record Page(List<JobView> jobs, long next, @Nullable Scanned scanned) implements Answer {
    public Page(List<JobView> jobs, long next) {
      this(jobs, next, null);
    }
  }

  /** How many jobs a slice affected, and the serials that remain: later jobs are not chased. */
  record Tally(long count, long next, long to, @Nullable Scanned scanned) implements Answer {
    public Tally(long count, long next, long to) {
      this(count, next, to, null);
    }
  }

  /**
   * A shard's queues: those that hold jobs, are paused, or were busy in the last minutes.
   *
   * @param intakeDelayMs how long the enqueues that it folded lately had waited, at worst
   */
  record Queues(List<QueueView> queues, long intakeDelayMs) implements Answer {}

  /** A shard's largest backlogs in one queue, and that of the jobs with no tenant. */
  record Tenants(List<TenantView> tenants) implements Answer {}

  /** Some of the records that a shard has set aside, oldest first. Empty at the end. */
  record AsideRecords(List<AsideView> records) implements Answer {}

  /** The ids, of those asked about, that a job or a record set aside may still need. */
  record PayloadsInUse(List<String> ids) implements Answer {}

  /** Groups of schedules. With {@code more}, others may follow the last one. */
  record Crons(List<GroupView> groups, boolean more) implements Answer {}

  /** The first matches of a slice, in order, and the groups of them all. */
  record Ranked(List<Rank> first, List<Ranking.Group> groups, long next, Scanned scanned)
      implements Answer {}

  /** One for each refusal that was asked about. */
  record Resends(List<Resend> resends) implements Answer {}

  /** Sent unasked to {@link Caller#EVERYONE}, each second while enqueues wait this long. */
  record Behind(long intakeDelayMs) implements Answer {}
}
