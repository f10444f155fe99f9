package dev.sheaf.streamapp.internal.http.take;

import static java.util.Objects.requireNonNull;

import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Mail;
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

/**
 * One take stream as a worker. A job starts when it is written to the reader, and waits in the
 * buffer while the reader is behind. The client reports its result in a request of its own, to any
 * instance, so the session learns of the job's end from the shard.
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

  /** The jobs that count against {@link #prefetch}. */
  private final Map<JobId, StreamedJob> jobs = new LinkedHashMap<>();

  /** Jobs that were deleted as they ran. Their leases keep the next of their order keys waiting. */
  private final Set<StreamedJob> deleted = new HashSet<>();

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
      long now) {
    super(id, Topics.HTTP_POOL, queues, /* wantsEndings= */ true, outbox);
    this.prefetch = prefetch;
    this.reader = reader;
    this.room = room;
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
    boolean mayBeRunning = job.unwritten == null;
    if (stored.isEmpty() && mayBeRunning && job.hasOrderKey && deleted.size() < MAX_DELETED) {
      jobs.remove(job.jobId());
      deleted.add(job);
    } else if (stored.isEmpty()
        || stored.get().status() != Status.IN_FLIGHT
        || stored.get().times().dequeuedAt() != job.dequeuedAt) {
      forget(job);
    }
  }

  /** Writes the jobs that the reader has room for, or a heartbeat if one is due. */
  void write(long now) {
    writeBuffered(now);
    // A heartbeat is also how a blocked session with nothing to write learns that it is free again.
    if (buffer.isEmpty() && (blocked || now - writtenAt >= HEARTBEAT_MS)) {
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
    return request(new Demand(0, 0, 0), now);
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
    return new Demand(prefetch, blocked ? 0 : Math.min(window, prefetch - jobs.size()), 0);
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
      byte[] frame = reader.frame(leased);
      largestRecent = Math.max(frame.length, largestRecent - largestRecent / 4);
      unwrittenBytes += frame.length;
      StreamedJob job = new StreamedJob(leased, frame, now);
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
    return now - job.receivedAt >= WRITE_WAIT_MS;
  }

  @Override
  protected void dropped(StreamedJob job) {
    jobs.remove(job.jobId(), job);
    deleted.remove(job);
    dropFrame(job);
  }

  private void writeBuffered(long now) {
    while (!buffer.isEmpty() && tryWrite(requireNonNull(buffer.first().unwritten), now)) {
      StreamedJob written = requireNonNull(buffer.pollFirst());
      dropFrame(written);
      start(written);
    }
  }

  private boolean tryWrite(byte[] frame, long now) {
    blocked = !reader.write(frame);
    writtenAt = blocked ? writtenAt : now;
    return !blocked;
  }

  private void dropFrame(StreamedJob job) {
    if (job.unwritten != null) {
      unwrittenBytes -= job.unwritten.length;
      job.unwritten = null;
    }
  }
}
