package dev.sheaf.worker.internal.slots;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A worker that runs handlers in a fixed number of slots: which job runs next, how many to ask for,
 * and which runs must stop.
 *
 * <p>A suspect is a job whose last lease lapsed, so it may be what kills workers. Suspects run one
 * at a time, and only once the broker has the news, so that a crash is blamed on the right job.
 *
 * <pre>
 * delivered -> buffered -> running -> outcome
 *     |           |           `-> stopped -> timed out, or handed back
 *     |           `-> handed back (waited too long, lease at risk, draining)
 *     `-> waiting suspect -> announced -> running, once the broker has the announcement
 * </pre>
 *
 * <p>Not thread-safe. The times of a run have fractions of a millisecond, since a job may take far
 * less than one.
 */
public final class Slots extends LeaseBook<HeldJob> {
  /** How long before a lease could end its handler is interrupted. */
  private static final long SAFETY_MARGIN_MS = 3_000;

  /** How long an interrupted handler has to return. */
  public static final long STOP_GRACE_MS = 3_000;

  /** How long a suspect waits for its turn here before another worker gets the chance. */
  private static final long SUSPECT_WAIT_MS = 5_000;

  private final WorkerSettings settings;
  private final Pace pace = new Pace();
  private final NavigableSet<HeldJob> suspects = new TreeSet<>(HeldLease.BY_DEADLINE);
  private final Set<HeldJob> running = new LinkedHashSet<>();

  /** The one suspect that is announced or running. It has a slot either way. */
  private @Nullable HeldJob suspect;

  private long jobsStarted;
  private boolean draining;
  private long drainUntil;

  public Slots(WorkerId id, WorkerSettings settings) {
    super(id, settings.pool(), settings.queues(), /* wantsEndings= */ false, new Outbox());
    this.settings = settings;
  }

  /**
   * The next job to run, if a slot is free. The caller must report its end to {@link #finished}.
   */
  public @Nullable HeldJob next(double now) {
    if (suspect == null
        && free() > 0
        && !suspects.isEmpty()
        && (buffer.isEmpty()
            || HeldLease.BY_DEADLINE.compare(suspects.first(), buffer.first()) < 0)) {
      suspect = suspects.first();
      suspects.remove(suspect);
      announce(suspect);
    }
    HeldJob next;
    if (suspect != null && suspect.announcementStored && !suspect.started) {
      next = suspect;
    } else if (free() > 0 && !buffer.isEmpty()) {
      next = requireNonNull(buffer.pollFirst());
    } else {
      return null;
    }
    if (now >= next.safeUntil) {
      release(next, Result.Signal.HANDED_BACK);
      return null;
    }
    next.startedAt = now;
    running.add(next);
    start(next);
    if (++jobsStarted == settings.maxJobs()) {
      drain((long) now, settings.timeout());
    }
    return next;
  }

  /** Ends a run, and returns what the shard is told of it. */
  public Result.Report finished(HeldJob held, Outcome outcome, double now) {
    double took = now - held.startedAt;
    pace.sawJob(took, requireNonNull(held.job().payload()).length);
    Result.Report report;
    if (held.stop == null) {
      report = outcome.took(Math.round(took));
    } else if (held.stop == HeldJob.Stop.TIMEOUT) {
      report = timedOut().with(outcome.verdicts()).took(Math.round(took));
    } else {
      report =
          outcome.verdicts().isEmpty()
              ? Result.Signal.HANDED_BACK
              : Outcome.snoozed(0).with(outcome.verdicts());
    }
    release(held, report);
    return report;
  }

  /** Renews, hands back and times out. Returns the runs whose threads must be interrupted now. */
  public List<HeldJob> tick(long now) {
    List<HeldJob> stopped = new ArrayList<>();
    for (HeldJob held : running) {
      if (supervise(held, now)) {
        stopped.add(held);
      }
    }
    keepLeases(now);
    return stopped;
  }

  /** Hands back what has not started, asks for no more, and stops the rest after the timeout. */
  public void drain(long now) {
    drain(now, settings.drainTimeout());
  }

  private void drain(long now, Duration timeout) {
    drainUntil = Math.min(draining ? drainUntil : Long.MAX_VALUE, now + timeout.toMillis());
    draining = true;
    handBack(held -> !held.started);
  }

  @Override
  public void stored(List<Result> results, long takenAt) {
    super.stored(results, takenAt);
    for (Result result : results) {
      HeldJob held = find(result.job(), result.token());
      if (held != null) {
        held.safeUntil = Math.max(held.safeUntil, takenAt + LeaseTerms.TERM_MS - SAFETY_MARGIN_MS);
        held.announcementStored |= result.report() == Result.Signal.RUNNING;
      }
    }
  }

  public boolean isDraining() {
    return draining;
  }

  /** Whether draining has no handler left to wait for. */
  public boolean isDrained() {
    return draining && running.stream().allMatch(held -> held.abandoned);
  }

  public long roundTripMs() {
    return (long) pace.roundTripMs();
  }

  @Override
  protected Demand demand(long now) {
    int young =
        (int) running.stream().filter(held -> now - held.startedAt < pace.patienceMs()).count();
    // Waiting suspects leave the slots to other jobs, unless they would pile up without bound.
    int waiting = buffer.size() + Math.max(0, suspects.size() - settings.concurrency());
    long allowed = draining ? 0 : Math.max(0, settings.maxJobs() - jobsStarted - waiting);
    int idle = (int) Math.min(allowed, Math.max(0, free() - waiting));
    int ahead = Math.max(0, pace.ahead(young, free()) - Math.max(0, waiting - free()));
    return new Demand(
        draining ? 0 : settings.concurrency(), idle, (int) Math.min(allowed - idle, ahead));
  }

  @Override
  protected void accept(List<Mail.Leased> jobs, long askedAt, long now) {
    for (Mail.Leased leased : jobs) {
      HeldJob held =
          new HeldJob(leased, now, leased.suspect() ? SUSPECT_WAIT_MS : pace.patienceMs());
      // Another worker may have read this mail first, and reported it as unclaimed. The shard then
      // hands out a job with an order key again one term after it sent it.
      long termBegan = held.hasOrderKey ? Math.min(askedAt, now) : now;
      held.safeUntil = termBegan + LeaseTerms.TERM_MS - SAFETY_MARGIN_MS;
      if (draining || now >= held.safeUntil) {
        outbox().handBack(leased);
      } else if (leased.suspect()) {
        hold(held);
        suspects.add(held);
      } else {
        holdInBuffer(held);
      }
    }
    pace.sawRoundTrip(Math.max(0, now - askedAt));
  }

  @Override
  protected boolean hasWaitedTooLong(HeldJob held, long now) {
    return now >= held.safeUntil
        || now - held.receivedAt > Math.max(held.patienceMs, pace.patienceMs());
  }

  @Override
  protected void dropped(HeldJob held) {
    (held.started ? running : suspects).remove(held);
    if (held.equals(suspect)) {
      suspect = null;
    }
  }

  /** Returns whether the run has just been stopped. */
  private boolean supervise(HeldJob held, long now) {
    if (held.stop == null) {
      if (now - held.startedAt >= settings.timeout().toMillis()) {
        held.stop = HeldJob.Stop.TIMEOUT;
      } else if (now >= held.safeUntil) {
        held.stop = HeldJob.Stop.LEASE_AT_RISK;
      } else if (draining && now >= drainUntil) {
        held.stop = HeldJob.Stop.DRAIN;
      }
      held.stoppedAt = now;
      return held.stop != null;
    }
    if (!held.abandoned && now - held.stoppedAt >= STOP_GRACE_MS) {
      // The handler ignores its interrupt, so its lease is left to lapse, as a stall. A timeout is
      // reported instead, unless the next job of its order key would then start beside it at once.
      held.abandoned = true;
      if (held.stop == HeldJob.Stop.TIMEOUT && !held.hasOrderKey) {
        outbox().put(held.key, timedOut());
      }
    }
    return false;
  }

  private Outcome timedOut() {
    String limit = Durations.format(settings.timeout().toMillis());
    return Outcome.failed(
        new Failure("the handler ran past its timeout of " + limit, "timeout", null));
  }

  private int free() {
    return settings.concurrency() - running.size() - (suspect != null && !suspect.started ? 1 : 0);
  }
}
