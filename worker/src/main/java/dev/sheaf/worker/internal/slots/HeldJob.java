package dev.sheaf.worker.internal.slots;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A job that this worker has under a lease. */
public final class HeldJob {
  /** Why a running handler is told to stop. */
  enum Stop {
    TIMEOUT("it ran past its timeout"),
    LEASE_AT_RISK("its lease could not be renewed"),
    DRAIN("the drain timeout has passed");

    private final String why;

    Stop(String why) {
      this.why = why;
    }
  }

  static final Comparator<HeldJob> BY_DEADLINE =
      Comparator.<HeldJob>comparingLong(held -> held.leased.rank())
          .thenComparing(held -> held.job().id())
          .thenComparingLong(held -> held.leased.token());

  final Mail.Leased leased;
  final long receivedAt;

  /** How long it may wait here, by the round trip that it was asked for under. */
  final double patienceMs;

  /** The shard will not end the lease before this. */
  long safeUntil;

  long renewedAt;
  double startedAt;

  /** What the shard is told: the job runs, or is a suspect that is about to. */
  boolean announced;

  /** Whether the broker has that announcement. */
  boolean announcementStored;

  @Nullable Stop stop;
  long stoppedAt;

  /** The handler ignores its interrupt, and the lease is no longer this worker's concern. */
  boolean abandoned;

  HeldJob(Mail.Leased leased, long now, double patienceMs) {
    this.leased = leased;
    this.patienceMs = patienceMs;
    this.receivedAt = now;
    this.renewedAt = now;
  }

  public JobView job() {
    return leased.job();
  }

  public String whyStopped() {
    return requireNonNull(stop).why;
  }

  public boolean isStopped() {
    return stop != null;
  }
}
