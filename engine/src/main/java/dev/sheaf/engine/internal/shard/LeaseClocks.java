package dev.sheaf.engine.internal.shard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.engine.internal.shard.state.StoredJob;
import dev.sheaf.engine.internal.stage.Attempt;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.LeaseTerms;
import dev.sheaf.protocol.internal.wire.Mail;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * When each lease ends. This is kept in memory, so that a renewal costs no write.
 *
 * <p>A lease may look overdue while its renewal waits unread in the results topic. So the shard
 * first writes a mark with the time to that topic. When it reads the mark back, it has read every
 * earlier renewal, and ends the leases that were overdue at that time. After a restore or an
 * outage, during which no renewal could be read, every lease gets a new term.
 *
 * <p>So that one restore after another cannot put a dead worker's jobs off for ever, a lease that
 * has gone silent is stored with its time on a clock that moves only while the shard runs.
 */
final class LeaseClocks {
  private static final long CHECK_EVERY_MS = 250;
  private static final long OUTAGE_MS = 3_000;
  private static final long MARK_LOST_MS = 30_000;
  private static final int LAPSES_AT_ONCE = 1_000;

  /**
   * A job that has run for this long is reported as running, for the count of slots needed. This is
   * longer than an offer stays fresh. Otherwise one shard's old offer could still show a job that
   * has ended, while another's shows the next job in the same slot.
   */
  private static final long LONG_RUN_MS = 5_000;

  /**
   * A live worker renews more often. A restored lease that is not stored as silent may be this
   * quiet.
   */
  private static final long SILENT_MS = 5_000;

  /** What the shard has heard of a delivery. */
  enum DeliveryState {
    NONE,
    /** The shard was restored, and a worker may have confirmed the delivery before that. */
    FORGOTTEN,
    /** A worker has read it and does not hold the job, so it is not stuck in its mailbox. */
    UNCLAIMED,
    CONFIRMED
  }

  /** One lease. */
  static final class Clock {
    final long serial;
    final long token;
    final String queue;
    long endsAt;

    /** When the job was sent, or the shard last came back from a restore or an outage. */
    long beganAt;

    DeliveryState delivery = DeliveryState.NONE;

    boolean started;
    long startedAt;

    /** The shard's running time at the last word of it. */
    long heardAt;

    boolean storedAsSilent;

    private Clock(StoredJob job, long beganAt, long endsAt, long heardAt) {
      this.heardAt = heardAt;
      this.serial = job.serial;
      this.token = job.token;
      this.queue = job.policy.queue();
      this.beganAt = beganAt;
      this.endsAt = endsAt;
    }
  }

  private final ShardContext shard;

  /** By {@link JobId#scattered} serial. */
  private final Map<Long, Clock> clocks = new LinkedHashMap<>();

  private final Map<String, Integer> longRuns = new HashMap<>();

  /** The leases that have gone silent, and may not be stored as such. */
  private final Deque<Long> silent = new ArrayDeque<>();

  private long running;
  private long tickedAt;
  private long checkedAt;

  /** The time in the mark that was sent and has not come back yet, or 0. */
  private long mark;

  /** Whether that mark may never have been sent, because a step failed and was taken back. */
  private boolean markInDoubt;

  /**
   * All renewals sent before this time have been read, so a lease that ended before it has lapsed.
   * 0 once no such lease is left.
   */
  private long readUpTo;

  /** {@code earlier} holds the clocks from before a step that failed, if there was one. */
  LeaseClocks(ShardContext shard, @Nullable LeaseClocks earlier, long now) {
    this.shard = shard;
    this.tickedAt = earlier != null ? earlier.tickedAt : now;
    // Never so early that a silence could have begun at 0.
    this.running =
        earlier != null ? earlier.running : Math.max(shard.counters.runningMs(), SILENT_MS + 1);
    this.mark = earlier != null ? earlier.mark : 0;
    this.readUpTo = earlier != null ? earlier.readUpTo : 0;
    this.markInDoubt = true;
    this.checkedAt = earlier != null ? 0 : now;
    for (long serial : shard.jobs.leased()) {
      Clock known = earlier != null ? earlier.find(serial) : null;
      Throwable failure = Attempt.failureOf(() -> restore(shard.jobs.get(serial), known, now));
      if (failure != null) {
        JobId id = new JobId(serial, shard.number);
        shard.failures.report("Job " + id + " cannot be read, and stays in flight", failure, now);
      }
      shard.jobs.trim();
    }
  }

  private void restore(StoredJob job, @Nullable Clock known, long now) {
    if (known != null && known.token == job.token) {
      known.storedAsSilent = job.silentSince != 0;
      known.started = job.started;
      clocks.put(JobId.scattered(job.serial), known);
      return;
    }
    long unconfirmedEnd = Math.min(now, job.dequeuedAt) + LeaseTerms.UNCONFIRMED_TERM_MS;
    Clock clock =
        new Clock(job, now, now, job.silentSince != 0 ? job.silentSince : running - SILENT_MS);
    clock.delivery = job.started ? DeliveryState.CONFIRMED : DeliveryState.FORGOTTEN;
    clock.started = job.started;
    clock.startedAt = now;
    clock.storedAsSilent = job.silentSince != 0;
    startAfresh(clock, job.started ? 0 : unconfirmedEnd - now, now);
    clocks.put(JobId.scattered(job.serial), clock);
  }

  /** After a time in which no renewal could be read. */
  private void startAfresh(Clock clock, long unconfirmedMs, long now) {
    long left = LeaseTerms.LONGEST_SILENCE_MS - (running - clock.heardAt);
    clock.beganAt = now;
    clock.endsAt = now + Math.min(left, Math.max(LeaseTerms.TERM_MS, unconfirmedMs));
  }

  void start(StoredJob job, long now) {
    clocks.put(
        JobId.scattered(job.serial),
        new Clock(job, now, now + LeaseTerms.UNCONFIRMED_TERM_MS, running));
  }

  @Nullable Clock find(long serial) {
    return clocks.get(JobId.scattered(serial));
  }

  void renew(Clock clock, boolean started, long now) {
    clock.endsAt = now + LeaseTerms.TERM_MS;
    clock.delivery = DeliveryState.CONFIRMED;
    clock.heardAt = running;
    boolean starts = started && !clock.started;
    if (starts) {
      clock.started = true;
      clock.startedAt = now;
    }
    if (starts || clock.storedAsSilent) {
      store(shard.jobs.get(clock.serial));
    }
  }

  /** Saves the job with what a restore must know of its lease. */
  void store(StoredJob job) {
    Clock clock = requireNonNull(clocks.get(JobId.scattered(job.serial)));
    clock.storedAsSilent = isSilent(clock);
    job.started = clock.started;
    job.silentSince = clock.storedAsSilent ? clock.heardAt : 0;
    shard.jobs.save(job);
  }

  /** A job whose lease has gone silent and is yet to be stored, or {@link StoredJob#NONE}. */
  long nextSilent() {
    while (!silent.isEmpty()) {
      long serial = silent.remove();
      if (clocks.containsKey(JobId.scattered(serial))) {
        return serial;
      }
    }
    return StoredJob.NONE;
  }

  /**
   * Shortens an unconfirmed lease to one term. That is long enough for a worker that has the job,
   * but has lost Kafka, to stop its handler.
   */
  void unclaimed(Clock clock) {
    if (clock.delivery != DeliveryState.CONFIRMED) {
      clock.delivery = DeliveryState.UNCLAIMED;
      clock.endsAt = Math.min(clock.endsAt, clock.beganAt + LeaseTerms.TERM_MS);
    }
  }

  /** How many of the queue's jobs have been running for some seconds, as of the last check. */
  int longRuns(String queue) {
    return longRuns.getOrDefault(queue, 0);
  }

  /** Ends the job's lease, and tells its worker if that asked to be told. */
  void end(StoredJob job) {
    requireNonNull(clocks.remove(JobId.scattered(job.serial)));
    if (shard.limitsOf(job.policy.queue()).capsConcurrency()) {
      shard.offering.makeDue();
    }
    StoredJob.Listener listener = job.listener;
    if (listener != null) {
      String topic = shard.layout.topics().batches(listener.pool());
      if (shard.outlet.exists(topic, listener.mailbox())) {
        shard.outlet.send(
            topic,
            listener.mailbox(),
            null,
            new Mail.LeaseEnded(listener.worker(), shard.id(job), job.token).encode());
      }
    }
    job.token = StoredJob.NONE;
    job.listener = null;
    job.started = false;
    job.silentSince = 0;
  }

  /** Sends a mark if some lease looks overdue. Returns whether it did. */
  boolean tick(long now) {
    long gap = now - tickedAt;
    tickedAt = now;
    if (Math.abs(gap) > OUTAGE_MS) {
      mark = 0;
      readUpTo = 0;
      for (Clock clock : clocks.values()) {
        startAfresh(
            clock, clock.delivery == DeliveryState.NONE ? LeaseTerms.UNCONFIRMED_TERM_MS : 0, now);
      }
    } else {
      running += Math.max(0, gap);
    }
    if (Math.abs(now - checkedAt) < CHECK_EVERY_MS) {
      return false;
    }
    checkedAt = now;
    countLongRuns(now);
    findSilent();
    if ((mark != 0 && now - mark < MARK_LOST_MS && !markInDoubt)
        || clocks.values().stream().noneMatch(clock -> clock.endsAt < now)) {
      return false;
    }
    mark = now;
    markInDoubt = false;
    shard.outlet.send(
        shard.layout.topics().results(), shard.number, null, new ClockMark(now).encode());
    return true;
  }

  /** A mark may be slow to return behind a backlog, so an earlier one still counts. */
  void markReturned(long markedAt, long now) {
    if (mark != 0 && markedAt <= mark && Math.abs(now - tickedAt) <= OUTAGE_MS) {
      readUpTo = markedAt;
      mark = 0;
    }
  }

  /** The next slice of jobs whose leases have lapsed. */
  List<Long> lapsed() {
    if (readUpTo == 0) {
      return List.of();
    }
    List<Long> serials =
        clocks.values().stream()
            .filter(clock -> clock.endsAt < readUpTo)
            .limit(LAPSES_AT_ONCE)
            .map(clock -> clock.serial)
            .toList();
    if (serials.isEmpty()) {
      readUpTo = 0;
    }
    return serials;
  }

  private void findSilent() {
    silent.clear();
    for (Clock clock : clocks.values()) {
      if (isSilent(clock)) {
        shard.counters.setRunningMs(running);
        if (!clock.storedAsSilent) {
          silent.add(clock.serial);
        }
      }
    }
  }

  private boolean isSilent(Clock clock) {
    return running - clock.heardAt >= SILENT_MS;
  }

  private void countLongRuns(long now) {
    longRuns.clear();
    for (Clock clock : clocks.values()) {
      if (clock.started && Math.abs(now - clock.startedAt) >= LONG_RUN_MS) {
        longRuns.merge(clock.queue, 1, Integer::sum);
      }
    }
  }

  int count() {
    return clocks.size();
  }
}
