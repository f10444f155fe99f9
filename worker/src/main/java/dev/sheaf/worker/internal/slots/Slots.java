package dev.sheaf.worker.internal.slots;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * One worker's jobs: what to run next, what to ask for, what to renew and what to give up.
 *
 * <pre>
 * delivered -> buffered -> running -> outcome
 *     |           |           `-> stopped -> timed out, or handed back
 *     |           `-> handed back (waited too long, lease at risk, draining)
 *     `-> waiting suspect -> announced -> running, once the broker has the announcement
 * </pre>
 *
 * <p>Not thread-safe. Times are milliseconds on any clock that starts at or after 0 and never goes
 * back; those of a run have fractions, since a job may take far less than one.
 */
public final class Slots {
  private static final long RENEW_EVERY_MS = 3_000;

  /** How long before a lease could end its handler is interrupted. */
  private static final long SAFETY_MARGIN_MS = 3_000;

  /** How long an interrupted handler has to return. */
  public static final long STOP_GRACE_MS = 3_000;

  /** How long a suspect waits for its turn here before another worker gets the chance. */
  private static final long SUSPECT_WAIT_MS = 5_000;

  private final WorkerId id;
  private final WorkerSettings settings;
  private final MailFilter filter;
  private final Pace pace = new Pace();
  private final Outbox outbox = new Outbox();
  private final Map<Outbox.LeaseKey, HeldJob> all = new LinkedHashMap<>();
  private final NavigableSet<HeldJob> buffer = new TreeSet<>(HeldJob.BY_DEADLINE);
  private final NavigableSet<HeldJob> suspects = new TreeSet<>(HeldJob.BY_DEADLINE);
  private final Set<HeldJob> running = new LinkedHashSet<>();

  /** The one suspect that is announced or running. It has a slot either way. */
  private @Nullable HeldJob suspect;

  private long started;
  private int mailbox = WorkRequest.NO_MAILBOX;
  private boolean draining;
  private long drainUntil;
  private @Nullable WorkRequest lastLease;

  public Slots(WorkerId id, WorkerSettings settings) {
    this.id = id;
    this.settings = settings;
    this.filter = new MailFilter(id.process());
  }

  public void mailboxIs(int partition) {
    mailbox = partition;
  }

  public void receive(Mail.Delivery delivery, long now) {
    MailFilter.Verdict verdict = filter.judge(delivery, now);
    if (verdict == MailFilter.Verdict.UNCLAIMED) {
      delivery.jobs().stream()
          .filter(leased -> !all.containsKey(Outbox.LeaseKey.of(leased)))
          .forEach(outbox::unclaimed);
    } else if (verdict == MailFilter.Verdict.RUN) {
      delivery.jobs().forEach(leased -> accept(leased, delivery.askedAt(), now));
      pace.sawRoundTrip(Math.max(0, now - delivery.askedAt()));
    }
  }

  /**
   * The next job to run, if a slot is free. The caller must report its end to {@link #finished}.
   */
  public @Nullable HeldJob next(double now) {
    HeldJob next = null;
    if (suspect == null
        && free() > 0
        && !suspects.isEmpty()
        && (buffer.isEmpty()
            || HeldJob.BY_DEADLINE.compare(suspects.first(), buffer.first()) < 0)) {
      suspect = suspects.first();
      suspects.remove(suspect);
      announce(suspect);
    }
    if (suspect != null && suspect.announcementStored && !running.contains(suspect)) {
      next = suspect;
    } else if (free() > 0 && !buffer.isEmpty()) {
      next = buffer.pollFirst();
    }
    if (next == null) {
      return null;
    }
    if (now >= next.safeUntil) {
      release(next, Result.Signal.HANDED_BACK);
      return null;
    }
    next.startedAt = now;
    running.add(next);
    announce(next);
    if (++started == settings.maxJobs()) {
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
    for (HeldJob held : List.copyOf(all.values())) {
      if (running.contains(held)) {
        if (supervise(held, now)) {
          stopped.add(held);
        }
      } else if (now >= held.safeUntil
          || now - held.receivedAt > Math.max(held.patienceMs, pace.patienceMs())) {
        release(held, Result.Signal.HANDED_BACK);
        continue;
      }
      if (!held.abandoned && now - held.renewedAt >= RENEW_EVERY_MS) {
        held.renewedAt = now;
        outbox.put(held.leased, held.announced ? Result.Signal.RUNNING : Result.Signal.HELD);
      }
    }
    return stopped;
  }

  /** Hands back what has not started, asks for no more, and stops the rest after the timeout. */
  public void drain(long now) {
    drain(now, settings.drainTimeout());
  }

  private void drain(long now, Duration timeout) {
    drainUntil = Math.min(draining ? drainUntil : Long.MAX_VALUE, now + timeout.toMillis());
    draining = true;
    for (HeldJob held : List.copyOf(all.values())) {
      if (!running.contains(held)) {
        release(held, Result.Signal.HANDED_BACK);
      }
    }
  }

  /** The lease to send, if the wish has changed or is due to be repeated. */
  public @Nullable WorkRequest lease(long now) {
    WorkRequest last = lastLease;
    if (last != null && now - last.sentAt() < WorkRequest.MIN_GAP_MS) {
      return null;
    }
    int young =
        (int) running.stream().filter(held -> now - held.startedAt < pace.patienceMs()).count();
    // Waiting suspects leave the slots to other jobs, unless they would pile up without bound.
    int waiting = buffer.size() + Math.max(0, suspects.size() - settings.concurrency());
    long allowed =
        draining || mailbox == WorkRequest.NO_MAILBOX
            ? 0
            : Math.max(0, settings.maxJobs() - started - waiting);
    int idle = (int) Math.min(allowed, Math.max(0, free() - waiting));
    int ahead =
        (int)
            Math.min(
                allowed - idle,
                Math.max(0, pace.ahead(young, free()) - Math.max(0, waiting - free())));
    WorkRequest lease =
        new WorkRequest(
            id,
            settings.pool(),
            mailbox,
            settings.queues(),
            draining ? 0 : settings.concurrency(),
            idle,
            ahead,
            now,
            false,
            filter.seenGrants());
    if (last != null && now - last.sentAt() < WorkRequest.REPEAT_MS && lease.asksTheSameAs(last)) {
      return null;
    }
    lastLease = lease;
    return lease;
  }

  /** What to send to the shards. Report each one's fate to {@link #stored} or {@link #failed}. */
  public List<Result> takeResults() {
    return outbox.take();
  }

  /** The broker has these results, which were taken at {@code takenAt}. */
  public void stored(List<Result> results, long takenAt) {
    outbox.stored(results);
    for (Result result : results) {
      HeldJob held = all.get(Outbox.LeaseKey.of(result));
      if (held != null) {
        held.safeUntil = Math.max(held.safeUntil, takenAt + LeaseTerms.TERM_MS - SAFETY_MARGIN_MS);
        held.announcementStored |= result.report() == Result.Signal.RUNNING;
      }
    }
  }

  public void failed(List<Result> results) {
    outbox.failed(results);
  }

  public boolean hasResults() {
    return outbox.hasUnsent();
  }

  /** Whether the broker has every result so far. */
  public boolean isSettled() {
    return outbox.isSettled();
  }

  public boolean isDraining() {
    return draining;
  }

  /** Whether draining has no handler left to wait for. */
  public boolean isDrained() {
    return draining && running.stream().allMatch(held -> held.abandoned);
  }

  public int busy() {
    return running.size();
  }

  public long roundTripMs() {
    return (long) pace.roundTripMs();
  }

  private void accept(Mail.Leased leased, long askedAt, long now) {
    // If another worker finds this mail, an ordered job goes again a term after it was sent.
    long termBegan = leased.job().policy().orderKey() != null ? Math.min(askedAt, now) : now;
    long safeUntil = termBegan + LeaseTerms.TERM_MS - SAFETY_MARGIN_MS;
    if (draining || now >= safeUntil) {
      outbox.put(leased, Result.Signal.HANDED_BACK);
      return;
    }
    HeldJob held = new HeldJob(leased, now, leased.suspect() ? SUSPECT_WAIT_MS : pace.patienceMs());
    held.safeUntil = safeUntil;
    all.put(Outbox.LeaseKey.of(leased), held);
    (leased.suspect() ? suspects : buffer).add(held);
    outbox.put(leased, Result.Signal.HELD);
  }

  private void announce(HeldJob held) {
    if (!held.announced) {
      held.announced = true;
      outbox.put(held.leased, Result.Signal.RUNNING);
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
      // The lease is left to lapse, as a stall. A timeout is reported instead, unless that would
      // let the next job of an order key start beside a handler that has not stalled.
      held.abandoned = true;
      if (held.stop == HeldJob.Stop.TIMEOUT && held.job().policy().orderKey() == null) {
        outbox.put(held.leased, timedOut());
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
    return settings.concurrency()
        - running.size()
        - (suspect != null && !running.contains(suspect) ? 1 : 0);
  }

  private void release(HeldJob held, Result.Report report) {
    all.remove(Outbox.LeaseKey.of(held.leased));
    if (!running.remove(held)) {
      buffer.remove(held);
      suspects.remove(held);
    }
    if (held.equals(suspect)) {
      suspect = null;
    }
    outbox.put(held.leased, report);
  }
}
