package dev.sheaf.worker.internal.slots;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.enqueue.Limits;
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
 * <p>A job with a large payload waits for memory apart from the buffer, and counts against no slot
 * until it has that. It is fetched in its slot, before its handler's time begins.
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

  /** Each fetch has a consumer of its own. */
  private static final int MAX_FETCHES = 4;

  private final WorkerSettings settings;
  private final LargeRoom room;
  private final NavigableSet<HeldJob> large = new TreeSet<>(HeldLease.BY_DEADLINE);
  private final Pace pace = new Pace();
  private final NavigableSet<HeldJob> suspects = new TreeSet<>(HeldLease.BY_DEADLINE);
  private final Set<HeldJob> running = new LinkedHashSet<>();

  /** The one suspect that is announced or running. It has a slot either way. */
  private @Nullable HeldJob suspect;

  /** Whether the last large job was so quick that it pays to have the next one waiting. */
  private boolean largeAhead;

  private long jobsStarted;
  private boolean draining;
  private long drainUntil;

  /** With the memory for one payload of the largest size. */
  public Slots(WorkerId id, WorkerSettings settings) {
    this(id, settings, Limits.LARGE_PAYLOAD_BYTES);
  }

  /** Holds large payloads of up to {@code largeBudget} bytes together, or one of any size. */
  public Slots(WorkerId id, WorkerSettings settings, long largeBudget) {
    super(id, settings.pool(), settings.queues(), /* wantsEndings= */ false, new Outbox());
    this.settings = settings;
    // Fetches that hang leave a slot to small jobs.
    int fetches = Math.max(1, Math.min(MAX_FETCHES, settings.concurrency() - 1));
    this.room = new LargeRoom(largeBudget, fetches);
  }

  /**
   * The next job to run, if a slot is free. The caller must report its end to {@link #finished}.
   */
  public @Nullable HeldJob next(double now) {
    if (jobsStarted >= settings.maxJobs()) {
      return null;
    }
    while (!buffer.isEmpty() && buffer.first().isTooLate((long) now)) {
      release(buffer.first(), Result.Signal.HANDED_BACK);
    }
    HeldJob next = mostUrgent();
    if (suspect == null
        && free() > 0
        && !suspects.isEmpty()
        && room.fits(suspects.first())
        && (next == null || HeldLease.BY_DEADLINE.compare(suspects.first(), next) < 0)) {
      suspect = suspects.first();
      suspects.remove(suspect);
      room.admit(suspect);
      announce(suspect);
      next = mostUrgent();
    }
    if (suspect != null && suspect.announcementStored && !suspect.started) {
      next = suspect;
    } else if (free() > 0 && next != null) {
      (next.isLarge() ? large : buffer).pollFirst();
    } else {
      return null;
    }
    if (now >= next.safeUntil || next.isTooLate((long) now)) {
      release(next, Result.Signal.HANDED_BACK);
      return null;
    }
    next.startedAt = now;
    next.handlerStartedAt = now;
    room.admit(next);
    running.add(next);
    start(next);
    jobsStarted++;
    if (!next.isLarge()) {
      drainAtJobLimit((long) now);
    }
    return next;
  }

  /**
   * Stops the clock of a large job that {@link #next} has just given, until {@link #fetched}. If
   * there is no payload to be had, report that to {@link #unfetched} in place of {@link #finished}.
   */
  public void fetchBegins(HeldJob held) {
    room.fetchBegins(held);
  }

  public void fetched(HeldJob held, double now) {
    held.handlerStartedAt = now;
    room.fetchEnded(held);
    drainAtJobLimit((long) now);
  }

  /**
   * Ends a job whose handler never ran, and returns what the shard is told of it.
   *
   * @param broken the outcome if its payload is proven lost; null hands the job back
   */
  public Result.Report unfetched(HeldJob held, @Nullable Outcome broken, long now) {
    jobsStarted--;
    if (broken != null) {
      room.fetchEnded(held);
    } else {
      room.fetchFailed(held, now);
      handBack(other -> other.isLarge() && !other.started);
    }
    Result.Report report = broken != null ? broken : Result.Signal.HANDED_BACK;
    release(held, report);
    return report;
  }

  /** Ends a run, and returns what the shard is told of it. */
  public Result.Report finished(HeldJob held, Outcome outcome, double now) {
    double took = now - held.handlerStartedAt;
    pace.sawJob(now - held.startedAt);
    if (held.isLarge()) {
      largeAhead = now - held.startedAt < pace.patienceMs();
    }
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
    if (held.stop == null) {
      heed(held, outcome, (long) now);
    }
    return report;
  }

  /** Renews, hands back and times out. Returns the runs whose threads must be interrupted now. */
  public List<HeldJob> tick(long now) {
    drainAtJobLimit(now);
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
    long allowed =
        draining ? 0 : Math.max(0, settings.maxJobs() - jobsStarted - waiting - large.size());
    int idle = (int) Math.min(allowed, Math.max(0, free() - waiting));
    int buffered = pace.ahead(young, free());
    int ahead = Math.max(0, buffered - Math.max(0, waiting - free()));
    boolean oneAhead = largeAhead && room.waiting() == 0 && !room.isPaused(now);
    long largeJobs = Math.min(settings.concurrency(), Math.max(room.room(now), oneAhead ? 1 : 0));
    return new Demand(
        draining ? 0 : settings.concurrency(),
        idle,
        (int) Math.min(allowed - idle, ahead),
        (int) Math.min(allowed, largeJobs),
        pace.bytesOfEach(buffered + settings.concurrency()));
  }

  @Override
  protected void accept(List<Mail.Leased> jobs, long askedAt, long now) {
    for (Mail.Leased leased : jobs) {
      pace.sawPayload(requireNonNull(leased.job().payload()).length);
      HeldJob held =
          new HeldJob(leased, now, leased.suspect() ? SUSPECT_WAIT_MS : pace.patienceMs());
      // Another worker may have read this mail first, and reported it as unclaimed. The shard then
      // hands out a job with an order key again one term after it sent it.
      long termBegan = held.hasOrderKey ? Math.min(askedAt, now) : now;
      held.safeUntil = termBegan + LeaseTerms.TERM_MS - SAFETY_MARGIN_MS;
      if (draining || now >= held.safeUntil || (held.isLarge() && room.isPaused(now))) {
        outbox().handBack(leased);
      } else if (leased.suspect() || held.isLarge()) {
        hold(held);
        room.arrived(held);
        (leased.suspect() ? suspects : large).add(held);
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
    room.left(held);
    if (!held.started && large.remove(held)) {
      largeAhead = false;
    }
    if (held.equals(suspect)) {
      suspect = null;
    }
  }

  /** Of the jobs that lack only a slot. Large ones keep their order, so the largest get a turn. */
  private @Nullable HeldJob mostUrgent() {
    HeldJob small = buffer.isEmpty() ? null : buffer.first();
    if (large.isEmpty() || !room.fits(large.first())) {
      return small;
    }
    return small != null && HeldLease.BY_DEADLINE.compare(small, large.first()) < 0
        ? small
        : large.first();
  }

  /** A job that is being fetched may yet go back, and then does not count. */
  private void drainAtJobLimit(long now) {
    if (jobsStarted >= settings.maxJobs() && !draining && !room.isAnyFetching()) {
      drain(now, settings.timeout());
    }
  }

  /** Returns whether the run has just been stopped. */
  private boolean supervise(HeldJob held, long now) {
    if (held.stop == null) {
      if (now - held.handlerStartedAt >= settings.timeout().toMillis() && !room.isFetching(held)) {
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
