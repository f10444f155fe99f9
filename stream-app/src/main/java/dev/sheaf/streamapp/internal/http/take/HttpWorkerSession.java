package dev.sheaf.streamapp.internal.http.take;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Result;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import dev.sheaf.worker.internal.slots.LeaseBook;
import dev.sheaf.worker.internal.slots.Outbox;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One take stream as a worker. A job starts when it is written to the reader, and waits in the
 * buffer while the reader is behind. The client reports its result in a request of its own, to any
 * instance, so the session learns of the job's end from the shard. A job with a large payload
 * enters the buffer only once {@link LargeFetches} has its frame.
 */
final class HttpWorkerSession extends LeaseBook<StreamedJob> {
  static final long HEARTBEAT_MS = 3_000;

  /** How long a job waits for a reader that is not reading before another worker may have it. */
  static final long WRITE_WAIT_MS = 3_000;

  static final int MAX_UNWRITTEN_BYTES = 8 << 20;

  /** How long the lease of a deleted job is kept up, in case its handler is still running. */
  static final long DELETED_GRACE_MS = 3_600_000;

  private static final int MAX_DELETED = 1_000;

  /** A session asks for about this much at a time, going by the largest of its recent jobs. */
  private static final int WINDOW_BYTES = 4 << 20;

  private static final int MAX_WINDOW = 1_000;

  private final int prefetch;
  private final Reader reader;
  private final LongSupplier room;
  private final LargeFetches fetches;

  /** The jobs that count against {@link #prefetch}. */
  private final Map<JobId, StreamedJob> jobs = new LinkedHashMap<>();

  /** Jobs that were deleted as they ran. Their leases keep the next of their order keys waiting. */
  private final Set<StreamedJob> deleted = new HashSet<>();

  /** The one large job that is not yet written. More would take the slots of small jobs. */
  private @Nullable StreamedJob pending;

  /** The large job whose frame was the last to be written, and so may still be on the heap. */
  private @Nullable StreamedJob leaving;

  /** Of small jobs. */
  private long unwrittenBytes;

  private int largestRecent = WINDOW_BYTES / 16;
  private boolean blocked;
  private long writtenAt;

  /** {@code room} gives how many more bytes the instance will keep for slow readers. */
  HttpWorkerSession(
      WorkerId id,
      List<String> queues,
      int prefetch,
      Reader reader,
      Outbox outbox,
      LongSupplier room,
      LargeFetches fetches,
      long now) {
    super(id, Topics.HTTP_POOL, queues, /* wantsEndings= */ true, outbox);
    this.prefetch = prefetch;
    this.reader = reader;
    this.room = room;
    this.fetches = fetches;
    this.writtenAt = now;
  }

  void ended(Mail.LeaseEnded mail) {
    StreamedJob job = find(mail.job(), mail.token());
    if (job != null) {
      forget(job);
    }
  }

  /** Takes the shard's answer about a job whose lease may have ended with no mail to say so. */
  void checked(StreamedJob job, Optional<JobView> stored) {
    if (!job.equals(jobs.get(job.jobId()))) {
      return;
    }
    if (stored.isEmpty() && job.written && job.hasOrderKey && deleted.size() < MAX_DELETED) {
      jobs.remove(job.jobId());
      deleted.add(job);
    } else if (stored.isEmpty()
        || stored.get().status() != Status.IN_FLIGHT
        || stored.get().times().dequeuedAt() != job.dequeuedAt) {
      forget(job);
    }
  }

  /** Takes a throttle that a client reports. The job may be another session's. */
  void throttled(JobId id, long token, Outcome throttle, long now) {
    StreamedJob job = token == Command.Finish.CURRENT_LEASE ? jobs.get(id) : find(id, token);
    if (job != null && job.written) {
      heed(job, throttle, now);
    }
  }

  /**
   * A fetch can take longer than a job under a rate may wait, so such a job starts with its fetch,
   * as in a Java worker. Returns false if it is too late for that, and has gone back.
   */
  boolean fetchBegins(StreamedJob job, long now) {
    if (job.isTooLate(now)) {
      release(job, Result.Signal.HANDED_BACK);
      return false;
    }
    if (job.paced) {
      start(job);
    }
    return true;
  }

  /** Returns false if the job has gone meanwhile. */
  boolean fetched(StreamedJob job, byte[] frame, long now) {
    if (!job.equals(pending)) {
      return false;
    }
    job.unwritten = frame;
    job.waitingSince = now;
    buffer.add(job);
    write(now);
    if (job.paced && !job.written) {
      release(job, Result.Signal.HANDED_BACK);
    }
    return true;
  }

  void unfetched(StreamedJob job, @Nullable Outcome broken) {
    if (job.equals(pending)) {
      release(job, broken != null ? broken : Result.Signal.HANDED_BACK);
    }
  }

  /** Writes the jobs that the reader has room for, or a heartbeat if one is due. */
  void write(long now) {
    writeBuffered(now);
    // A heartbeat is also how a session with nothing to write learns that its last frame has left.
    if (buffer.isEmpty() && (blocked || leaving != null || now - writtenAt >= HEARTBEAT_MS)) {
      tryWrite(reader.heartbeat(), now);
    }
    reader.flush();
  }

  /** Hands back, renews or gives up each lease as it falls due. */
  void reviewLeases(long now) {
    deleted.stream()
        .filter(job -> now - job.checkedAt >= DELETED_GRACE_MS)
        .toList()
        .forEach(this::forget);
    keepLeases(now);
  }

  /** Hands every job back, ends the stream, and returns the work request that says goodbye. */
  WorkRequest close(long now) {
    handBack(job -> true);
    reader.end();
    lastFrameHasLeft();
    return request(new Demand(0, 0, 0, 0, 0), now);
  }

  boolean isGone() {
    return reader.isGone();
  }

  Collection<StreamedJob> jobs() {
    return jobs.values();
  }

  long unwrittenBytes() {
    return unwrittenBytes;
  }

  @Override
  protected Demand demand(long now) {
    int window = Math.max(1, Math.min(MAX_WINDOW, WINDOW_BYTES / largestRecent));
    int idle = blocked ? 0 : Math.min(window, prefetch - jobs.size());
    return new Demand(
        prefetch, idle, 0, idle > 0 && pending == null && fetches.hasRoom(now) ? 1 : 0, 0);
  }

  @Override
  protected void accept(List<Mail.Leased> delivered, long askedAt, long now) {
    long mostUnwritten = Math.min(MAX_UNWRITTEN_BYTES, unwrittenBytes + room.getAsLong());
    for (Mail.Leased leased : delivered) {
      StreamedJob underEarlierLease = jobs.get(leased.job().id());
      if (underEarlierLease != null) {
        forget(underEarlierLease);
      }
      if (jobs.size() >= prefetch || reader.isGone()) {
        outbox().handBack(leased);
        continue;
      }
      StreamedJob job = new StreamedJob(leased, now);
      if (job.isLarge()) {
        acceptLarge(job, leased, now);
        continue;
      }
      byte[] frame = reader.frame(leased);
      largestRecent = Math.max(frame.length, largestRecent - largestRecent / 4);
      unwrittenBytes += frame.length;
      job.unwritten = frame;
      jobs.put(job.jobId(), job);
      holdInBuffer(job);
      writeBuffered(now);
      if (job.unwritten != null && unwrittenBytes > mostUnwritten) {
        release(job, Result.Signal.HANDED_BACK);
      }
    }
    reader.flush();
  }

  @Override
  protected boolean hasWaitedTooLong(StreamedJob job, long now) {
    return now - job.waitingSince >= WRITE_WAIT_MS && !fetches.isFetching(job);
  }

  @Override
  protected void dropped(StreamedJob job) {
    jobs.remove(job.jobId(), job);
    deleted.remove(job);
    buffer.remove(job);
    dropFrame(job);
    if (job.equals(pending)) {
      pending = null;
      fetches.free(job);
    }
  }

  private void acceptLarge(StreamedJob job, Mail.Leased leased, long now) {
    if (pending == null && fetches.add(new LargeFetches.Fetch(this, reader, job, leased), now)) {
      pending = job;
      jobs.put(job.jobId(), job);
      hold(job);
    } else {
      outbox().handBack(leased);
    }
  }

  private void writeBuffered(long now) {
    while (!buffer.isEmpty()) {
      StreamedJob job = buffer.first();
      if (job.isTooLate(now) && !job.isLarge()) {
        release(job, Result.Signal.HANDED_BACK);
        continue;
      }
      if (!tryWrite(requireNonNull(job.unwritten), now)) {
        return;
      }
      buffer.remove(job);
      dropFrame(job);
      job.written = true;
      start(job);
      if (job.isLarge()) {
        pending = null;
        leaving = job;
      }
    }
  }

  private boolean tryWrite(byte[] frame, long now) {
    blocked = !reader.write(frame);
    if (!blocked) {
      writtenAt = now;
      lastFrameHasLeft();
    }
    return !blocked;
  }

  private void lastFrameHasLeft() {
    if (leaving != null) {
      fetches.free(leaving);
      leaving = null;
    }
  }

  private void dropFrame(StreamedJob job) {
    if (job.unwritten != null) {
      unwrittenBytes -= job.isLarge() ? 0 : job.unwritten.length;
      job.unwritten = null;
    }
  }
}
