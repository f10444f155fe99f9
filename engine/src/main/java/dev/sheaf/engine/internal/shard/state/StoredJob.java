package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.engine.internal.fold.Fold;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.PolicyCodec;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job as its shard keeps it. After a change, pass it to {@link Jobs#save}. */
public final class StoredJob {
  /** In place of a serial or a token. */
  public static final long NONE = 0;

  private static final Status[] STATUSES = Status.values();

  /** The mailbox of a worker that wants to be told when its lease ends. */
  public record Listener(WorkerId worker, String pool, int mailbox) {}

  public final long serial;
  public final Policy policy;
  public Status status = Status.READY;
  public int items;
  public int attempts;
  public int stalls;
  public boolean sealed;
  public boolean suspect;
  public boolean holdsUniqueKey;

  /** Deleted in flight: no one sees it, but it keeps its place until its lease ends. */
  public boolean deleted;

  public long runAt;
  public long readyAt;
  public long deadline;
  public long dequeuedAt;
  public long failedAt;
  public long completedAt;
  public long purgeAt;
  public long parent;
  public List<String> reasons = List.of();
  public long token;
  public @Nullable Listener listener;

  // Its place among the unfinished jobs of its order key. See Lines.
  boolean inLine;
  long previous;
  long next;
  long lineDeadline;
  long lineEarliest;

  // Its payload and errors. See Payloads and Errors.
  int payloadBytes;
  int segments;
  Out tail = new Out(0);
  long errors;

  // Memory only.
  IndexEntries filing = IndexEntries.NONE;
  boolean stored;
  long weight;

  /** Null unless the job is a batch. */
  public @Nullable Fold fold;

  StoredJob(long serial, Policy policy) {
    this.serial = serial;
    this.policy = policy;
    this.fold = Fold.of(policy);
  }

  public boolean isOpen() {
    return policy.batch() != null && !sealed;
  }

  public int payloadBytes() {
    return payloadBytes;
  }

  /** How many entries of the store removing it deletes, roughly. */
  public int entries() {
    return 2 + segments + (int) Math.min(errors, Errors.KEPT);
  }

  public static StoredJob decode(byte[] key, byte[] value) {
    In in = Table.open(value);
    StoredJob job = new StoredJob(Table.numberFromEnd(key, 0), PolicyCodec.read(in));
    job.status = in.choice(STATUSES);
    job.items = in.count();
    job.attempts = in.count();
    job.stalls = in.count();
    job.sealed = in.flag();
    job.suspect = in.flag();
    job.holdsUniqueKey = in.flag();
    job.deleted = in.flag();
    job.runAt = in.number();
    job.readyAt = in.number();
    job.deadline = in.number();
    job.dequeuedAt = in.number();
    job.failedAt = in.number();
    job.completedAt = in.number();
    job.purgeAt = in.number();
    job.parent = in.number();
    job.reasons = in.list(In::text);
    job.token = in.number();
    job.listener = in.optional(i -> new Listener(WorkerId.read(i), i.text(), i.count()));
    job.inLine = in.flag();
    job.previous = in.number();
    job.next = in.number();
    job.lineDeadline = in.number();
    job.lineEarliest = in.number();
    job.errors = in.number();
    job.payloadBytes = in.count();
    job.segments = in.count();
    job.tail.raw(in.bytes());
    job.filing = IndexEntries.of(job);
    job.stored = true;
    return job;
  }

  byte[] encode() {
    Out out = Table.value();
    PolicyCodec.write(out, policy);
    return out.choice(status)
        .number(items)
        .number(attempts)
        .number(stalls)
        .flag(sealed)
        .flag(suspect)
        .flag(holdsUniqueKey)
        .flag(deleted)
        .number(runAt)
        .number(readyAt)
        .number(deadline)
        .number(dequeuedAt)
        .number(failedAt)
        .number(completedAt)
        .number(purgeAt)
        .number(parent)
        .list(reasons, Out::text)
        .number(token)
        .optional(listener, StoredJob::writeListener)
        .flag(inLine)
        .number(previous)
        .number(next)
        .number(lineDeadline)
        .number(lineEarliest)
        .number(errors)
        .number(payloadBytes)
        .number(segments)
        .bytes(tail.toBytes())
        .toBytes();
  }

  private static void writeListener(Out out, Listener listener) {
    WorkerId.write(out, listener.worker);
    out.text(listener.pool).number(listener.mailbox);
  }
}
