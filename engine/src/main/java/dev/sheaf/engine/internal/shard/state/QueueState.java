package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.dispatch.Lane;
import dev.sheaf.engine.internal.dispatch.Offer;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.TenantView;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntSupplier;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One queue in one shard: its stored counts, ready jobs and throttles, and its recent activity. */
public final class QueueState {
  private static final int STATUSES = Status.values().length;
  private static final int SHORT_HEAD_ENTRIES = 16;

  /** The dispatcher repeats each second what holds a queue. */
  private static final long NOTICE_MS = 2_500;

  /** The counts are by the ordinal of a {@link Status}. */
  record Stored(
      boolean paused,
      long[] jobs,
      long[] items,
      long deletedInFlight,
      long throttledUntil,
      long untenantedUntil,
      long owedUntil) {
    Stored {
      MalformedException.unlessWithin(
          "the number of counts", Math.min(jobs.length, items.length), STATUSES, STATUSES);
    }
  }

  public final String name;

  // Its lanes.
  final ReadyJobs plain;
  final ReadyJobs large;
  final TenantTurns turns;
  final TenantTurns largeTurns;

  /** Those that are in memory. See {@link Tenants}. */
  final Map<String, Tenant> tenants = new HashMap<>();

  /** The ready jobs that wait for an earlier one of their order key, by deadline. */
  final TimeIndex blocked;

  // Memory only, for the dispatcher and the dashboard.
  public long arrivals;
  public long runs;
  public long runMs;
  public long startedJobs;
  public long startedItems;

  /** By how many items the last grant under a rate was passed. */
  public long itemsPassed;

  public long enqueuedItems;
  public long leasedJobs;
  public long leasedItems;
  public long completedItems;
  private @Nullable WaitReason notice;
  private long noticedAt;

  final long[] jobs = new long[STATUSES];
  final long[] items = new long[STATUSES];

  /** Their handlers may still run, so they count towards a limit. */
  long deletedInFlight;

  // See Offer.Restraints.
  long throttledUntil;
  long untenantedUntil;
  long owedUntil;

  boolean paused;
  boolean stored;
  long held;
  long changedAt;

  QueueState(BufferedStore store, String name, boolean stored, IntSupplier headEntries) {
    this.name = name;
    plain = new ReadyJobs(store, name, Lane.PLAIN, stored, headEntries);
    large = new ReadyJobs(store, name, Lane.LARGE, stored, () -> SHORT_HEAD_ENTRIES);
    turns = new TenantTurns(store, name, Lane.TENANTS, stored);
    largeTurns = new TenantTurns(store, name, Lane.LARGE_TENANTS, stored);
    blocked =
        new TimeIndex(store, Queues.blockedKey(name).toBytes(), !stored, () -> SHORT_HEAD_ENTRIES);
  }

  public ReadyLane lane(Lane lane) {
    return switch (lane) {
      case PLAIN -> plain;
      case LARGE -> large;
      case TENANTS -> turns;
      case LARGE_TENANTS -> largeTurns;
    };
  }

  public boolean isPaused() {
    return paused;
  }

  public boolean isThrottled(Lane lane, long now) {
    return now < throttledUntil || (now < untenantedUntil && !lane.hasTenants());
  }

  public long jobs(Status status) {
    return jobs[status.ordinal()];
  }

  public long inFlight() {
    return jobs(Status.IN_FLIGHT) + deletedInFlight;
  }

  public boolean holdsJobs() {
    return held > 0;
  }

  /** Notes what the dispatcher says holds the queue. */
  public void notice(@Nullable WaitReason reason, long now) {
    notice = reason;
    noticedAt = now;
  }

  /** What holds all of the queue, in every shard; or null. */
  public @Nullable WaitReason heldAsAWhole(long now) {
    if (paused || now < throttledUntil) {
      return paused ? WaitReason.PAUSE : WaitReason.THROTTLE;
    }
    return Math.abs(now - noticedAt) < NOTICE_MS ? notice : null;
  }

  /** Null if there are none. */
  public Offer.@Nullable Restraints restraints(long now) {
    Offer.Restraints restraints =
        new Offer.Restraints(
            Math.max(0, throttledUntil - now),
            Math.max(0, untenantedUntil - now),
            Math.max(0, owedUntil - now),
            tenantsHeld() != null);
    return restraints.equals(Offer.Restraints.NONE) ? null : restraints;
  }

  public QueueView view(long now) {
    long deadline = 0;
    boolean startable = false;
    for (Lane lane : Lane.ALL) {
      deadline = QueueView.earlier(deadline, lane(lane).earliestDeadline());
      startable |= lane(lane).first() != null && !isThrottled(lane, now);
    }
    WaitReason reason = heldAsAWhole(now);
    if (reason == null && !startable) {
      reason = now < untenantedUntil ? WaitReason.THROTTLE : tenantsHeld();
    }
    TimeIndex.Entry firstBlocked = paused ? null : blocked.first();
    return new QueueView(
        name,
        paused,
        jobs.clone(),
        items.clone(),
        paused ? 0 : deadline,
        firstBlocked == null ? 0 : firstBlocked.at(),
        new QueueView.Flow(enqueuedItems, leasedJobs, leasedItems, completedItems),
        reason,
        now < throttledUntil ? throttledUntil : 0);
  }

  TenantView untenanted(long now) {
    Collection<Tenant> all = tenants.values();
    return new TenantView(
        null,
        jobs(Status.READY) - all.stream().mapToLong(tenant -> tenant.jobs).sum(),
        items[Status.READY.ordinal()] - all.stream().mapToLong(tenant -> tenant.items).sum(),
        inFlight() - all.stream().mapToLong(tenant -> tenant.inFlight).sum(),
        QueueView.earlier(plain.earliestDeadline(), large.earliestDeadline()),
        1,
        now < untenantedUntil ? WaitReason.THROTTLE : null);
  }

  /** Whether it must be stored even with no jobs, and not because it is paused. */
  boolean hasWaitToKeep(long now) {
    return deletedInFlight > 0 || now < throttledUntil || now < untenantedUntil || now < owedUntil;
  }

  void flushLanes() {
    plain.flush();
    large.flush();
    turns.counts.flush();
    largeTurns.counts.flush();
  }

  void read(byte[] value) {
    Stored read = Table.decode(value, Stored.class, V1Store::readQueue);
    stored = true;
    paused = read.paused;
    System.arraycopy(read.jobs, 0, jobs, 0, STATUSES);
    System.arraycopy(read.items, 0, items, 0, STATUSES);
    deletedInFlight = read.deletedInFlight;
    throttledUntil = read.throttledUntil;
    untenantedUntil = read.untenantedUntil;
    owedUntil = read.owedUntil;
    held = LongStream.of(jobs).sum();
  }

  byte[] encode() {
    return Table.encode(
        new Stored(
            paused, jobs, items, deletedInFlight, throttledUntil, untenantedUntil, owedUntil));
  }

  private @Nullable WaitReason tenantsHeld() {
    return turns.held() != null ? turns.held() : largeTurns.held();
  }
}
