package dev.sheaf.worker.internal.slots;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import org.jspecify.annotations.Nullable;

/** A job that {@link Slots} holds for a handler, and the state of its run. */
public final class HeldJob extends HeldLease {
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

  private final JobView job;

  /** How long it may wait to start, going by the round trip at the time of its delivery. */
  final double patienceMs;

  /** The shard will not end the lease before this. */
  long safeUntil;

  /** When it took its slot. */
  double startedAt;

  /** Later than {@link #startedAt} if its payload had to be fetched. */
  double handlerStartedAt;

  /** Whether the broker has the result that says that the job runs. */
  boolean announcementStored;

  @Nullable Stop stop;
  long stoppedAt;

  HeldJob(Mail.Leased leased, long now, double patienceMs) {
    super(leased, now);
    this.job = leased.job();
    this.patienceMs = patienceMs;
  }

  /** As it was delivered, so with a stand-in for a large payload. */
  public JobView job() {
    return job;
  }

  public String whyStopped() {
    return requireNonNull(stop).why;
  }

  public boolean isStopped() {
    return stop != null;
  }
}
