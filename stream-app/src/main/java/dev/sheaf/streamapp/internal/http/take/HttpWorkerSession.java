package dev.sheaf.streamapp.internal.http.take;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.worker.internal.slots.MailFilter;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One take stream as a worker: what it has, what it asks for, and what it tells the shards.
 *
 * <pre>
 * delivered -> unwritten -> written -> ended (mailed, or found by a check)
 *     |            |           `-> handed back when the stream closes
 *     `------------`-> handed back if the reader is too slow
 * </pre>
 *
 * <p>Not thread-safe. Times are milliseconds on a clock that never goes back.
 */
final class HttpWorkerSession {
  static final long HEARTBEAT_MS = 3_000;
  static final long RENEW_EVERY_MS = 3_000;

  /** How long a job waits for a reader that is not reading before another worker may have it. */
  static final long WRITE_WAIT_MS = 3_000;

  static final int MAX_UNWRITTEN_BYTES = 8 << 20;

  /** How long the lease of a deleted job is kept up, in case its handler is still running. */
  static final long DELETED_GRACE_MS = 3_600_000;

  /** A lane asks for about this much at a time, going by the largest of its recent jobs. */
  private static final int WINDOW_BYTES = 4 << 20;

  private static final int MAX_WINDOW = 1_000;

  private final WorkerId id;
  private final List<String> queues;
  private final int prefetch;
  private final Reader reader;
  private final Consumer<Result> results;
  private final MailFilter filter;
  private final Map<JobId, Taken> jobs = new LinkedHashMap<>();
  private final Set<Taken> unwritten = new LinkedHashSet<>();

  /** These take no slot, and still hold their order keys. */
  private final Map<JobId, Taken> deleted = new HashMap<>();

  private long unwrittenBytes;
  private int largestRecent = WINDOW_BYTES / 16;
  private boolean blocked;
  private long writtenAt;
  private long renewedAt;
  private @Nullable WorkRequest lastLease;

  HttpWorkerSession(
      WorkerId id,
      List<String> queues,
      int prefetch,
      Reader reader,
      Consumer<Result> results,
      long now) {
    this.id = id;
    this.queues = queues;
    this.prefetch = prefetch;
    this.reader = reader;
    this.results = results;
    this.filter = new MailFilter(id.process());
    this.writtenAt = now;
    this.renewedAt = now;
  }

  /** {@code room} is how many more bytes the instance will keep for slow readers. */
  void receive(Mail.Delivery delivery, long room, long now) {
    MailFilter.Verdict verdict = filter.judge(delivery, now);
    if (verdict == MailFilter.Verdict.SEEN) {
      return;
    }
    long most = Math.min(MAX_UNWRITTEN_BYTES, unwrittenBytes + room);
    for (Mail.Leased leased : delivery.jobs()) {
      Taken taken = new Taken(leased, now);
      Taken before = jobs.get(taken.id);
      if (before != null && before.token == taken.token) {
        continue;
      }
      if (verdict == MailFilter.Verdict.UNCLAIMED) {
        results.accept(taken.say(Result.Signal.UNCLAIMED));
        continue;
      }
      if (before != null) {
        forget(before);
      }
      accept(taken, leased, most, now);
    }
    reader.flush();
  }

  void ended(JobId job, long token) {
    Taken taken = jobs.getOrDefault(job, deleted.get(job));
    if (taken != null && taken.token == token) {
      forget(taken);
      deleted.remove(job);
    }
  }

  /** What the shard says of a job whose lease may have ended with no word. */
  void checked(Taken taken, Optional<JobView> job, long now) {
    if (!taken.equals(jobs.get(taken.id))) {
      return;
    }
    if (job.isEmpty()) {
      forget(taken);
      if (taken.ordered && deleted.size() < MAX_WINDOW) {
        taken.checkedAt = now;
        deleted.put(taken.id, taken);
      }
    } else if (job.get().status() != Status.IN_FLIGHT
        || job.get().times().dequeuedAt() != taken.dequeuedAt) {
      forget(taken);
    }
  }

  /** Writes what it can, hands back what has waited too long, and renews the rest. */
  void tick(long now) {
    writeWaiting(now);
    for (Taken taken : List.copyOf(unwritten)) {
      if (now - taken.receivedAt >= WRITE_WAIT_MS) {
        forget(taken);
        results.accept(taken.say(Result.Signal.HANDED_BACK));
      }
    }
    // A heartbeat is also how a blocked lane with nothing to write learns that it is free again.
    if (unwritten.isEmpty() && (blocked || now - writtenAt >= HEARTBEAT_MS)) {
      write(reader.heartbeat(), now);
    }
    reader.flush();
    if (now - renewedAt >= RENEW_EVERY_MS) {
      renewedAt = now;
      deleted.values().removeIf(taken -> now - taken.checkedAt >= DELETED_GRACE_MS);
      everyLease().forEach(this::renew);
    }
  }

  /** The lease to send, if the wish has changed or is due to be repeated. */
  @Nullable WorkRequest lease(int mailbox, long now) {
    WorkRequest last = lastLease;
    if (last != null && now - last.sentAt() < WorkRequest.MIN_GAP_MS) {
      return null;
    }
    int window = Math.max(1, Math.min(MAX_WINDOW, WINDOW_BYTES / largestRecent));
    int idle =
        blocked || mailbox == WorkRequest.NO_MAILBOX ? 0 : Math.min(window, prefetch - jobs.size());
    WorkRequest lease = lease(mailbox, prefetch, idle, now);
    if (last != null && now - last.sentAt() < WorkRequest.REPEAT_MS && lease.asksTheSameAs(last)) {
      return null;
    }
    lastLease = lease;
    return lease;
  }

  /** Hands every job back, ends the stream, and returns the lease that says goodbye. */
  WorkRequest close(int mailbox, long now) {
    everyLease().forEach(taken -> results.accept(taken.say(Result.Signal.HANDED_BACK)));
    reader.end();
    return lease(mailbox, 0, 0, now);
  }

  boolean isGone() {
    return reader.isGone();
  }

  Collection<Taken> jobs() {
    return jobs.values();
  }

  long unwrittenBytes() {
    return unwrittenBytes;
  }

  private void accept(Taken taken, Mail.Leased leased, long mostUnwritten, long now) {
    if (jobs.size() >= prefetch || reader.isGone()) {
      results.accept(taken.say(Result.Signal.HANDED_BACK));
      return;
    }
    byte[] frame = reader.frame(leased);
    largestRecent = Math.max(frame.length, largestRecent - largestRecent / 4);
    taken.unwritten = frame;
    jobs.put(taken.id, taken);
    unwritten.add(taken);
    unwrittenBytes += frame.length;
    writeWaiting(now);
    if (taken.unwritten != null && unwrittenBytes > mostUnwritten) {
      forget(taken);
      results.accept(taken.say(Result.Signal.HANDED_BACK));
    } else if (taken.unwritten != null) {
      renew(taken);
    }
  }

  private void writeWaiting(long now) {
    while (!unwritten.isEmpty()) {
      Taken next = unwritten.iterator().next();
      if (!write(requireNonNull(next.unwritten), now)) {
        return;
      }
      dropFrame(next);
      renew(next);
    }
  }

  private boolean write(byte[] frame, long now) {
    blocked = !reader.write(frame);
    writtenAt = blocked ? writtenAt : now;
    return !blocked;
  }

  private void renew(Taken taken) {
    results.accept(taken.say(taken.unwritten == null ? Result.Signal.RUNNING : Result.Signal.HELD));
  }

  private void forget(Taken taken) {
    jobs.remove(taken.id);
    dropFrame(taken);
  }

  private void dropFrame(Taken taken) {
    if (taken.unwritten != null) {
      unwrittenBytes -= taken.unwritten.length;
      taken.unwritten = null;
      unwritten.remove(taken);
    }
  }

  private Stream<Taken> everyLease() {
    return Stream.concat(jobs.values().stream(), deleted.values().stream());
  }

  private WorkRequest lease(int mailbox, int slots, int idle, long now) {
    return new WorkRequest(
        id,
        HttpWorkerSessions.POOL,
        mailbox,
        queues,
        slots,
        idle,
        0,
        now,
        true,
        filter.seenGrants());
  }
}
