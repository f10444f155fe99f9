package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Policy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A job as its shard shows it to the outside.
 *
 * @param reasons for a job of rejected items, why each was rejected, as far as they were kept
 * @param payload compact JSON; null in a receipt
 */
public record JobView(
    JobId id,
    Policy policy,
    Status status,
    int attempts,
    int stalls,
    int items,
    boolean sealed,
    Timeline times,
    @Nullable JobId parent,
    List<String> reasons,
    byte @Nullable [] payload) {
  private static final Status[] STATUSES = Status.values();

  /** Epoch milliseconds. The last four are 0 until they happen. */
  public record Timeline(
      long runAt,
      long readyAt,
      long deadline,
      long dequeuedAt,
      long failedAt,
      long completedAt,
      long purgeAt) {}

  public static JobView read(In in) {
    return new JobView(
        JobId.read(in),
        PolicyCodec.read(in),
        in.choice(STATUSES),
        in.count(),
        in.count(),
        in.count(),
        in.flag(),
        new Timeline(
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number(),
            in.number()),
        in.optional(JobId::read),
        in.list(In::text),
        in.optional(In::bytes));
  }

  public static void write(Out out, JobView job) {
    JobId.write(out, job.id);
    PolicyCodec.write(out, job.policy);
    Timeline times = job.times;
    out.choice(job.status)
        .number(job.attempts)
        .number(job.stalls)
        .number(job.items)
        .flag(job.sealed)
        .number(times.runAt)
        .number(times.readyAt)
        .number(times.deadline)
        .number(times.dequeuedAt)
        .number(times.failedAt)
        .number(times.completedAt)
        .number(times.purgeAt)
        .optional(job.parent, JobId::write)
        .list(job.reasons, Out::text)
        .optional(job.payload, Out::bytes);
  }

  /** The length of what {@link #write} writes. */
  public int encodedSize() {
    Out out = new Out();
    write(
        out,
        new JobView(
            id, policy, status, attempts, stalls, items, sealed, times, parent, reasons, null));
    return out.size() + (payload == null ? 0 : payload.length + 3);
  }
}
