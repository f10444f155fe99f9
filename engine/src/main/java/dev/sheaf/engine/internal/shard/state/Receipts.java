package dev.sheaf.engine.internal.shard.state;

import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.JobId;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.Tagged;
import dev.sheaf.protocol.internal.wire.WaitReason;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The receipts of the enqueues that had an idempotency key. One is written for each enqueue, so it
 * is packed by hand, and leaves out the keys that a resend brings with it.
 */
public final class Receipts {
  private static final Status[] STATUSES = Status.values();
  private static final WaitReason[] REASONS = WaitReason.values();

  private final Expiring entries;
  private final int shard;

  // Most receipts have the same settings as the one before.
  private @Nullable Policy lastKeyless;
  private byte[] lastSpelled = {};

  public Receipts(Expiring entries, int shard) {
    this.entries = entries;
    this.shard = shard;
  }

  /** Two enqueues are the same if this is. It has all that chooses their shard. */
  public byte[] key(Policy policy, Idempotency once) {
    Out name = new Out(192).number('I').text(once.key()).text(Scope.of(policy)).text(policy.type());
    return entries.key(
        name.optional(policy.batch(), (out, batch) -> out.text(batch.key()))
            .optional(policy.unique(), (out, unique) -> out.text(unique.key()))
            .optional(policy.orderKey(), Out::text));
  }

  /** The receipt for a resend with this policy, or null if its key was not in use at that time. */
  public Answer.@Nullable Accepted ofResend(byte[] key, Policy resent, long acceptedAt) {
    Expiring.Entry entry = entries.find(key);
    if (entry == null || acceptedAt >= entry.until()) {
      return null;
    }
    In in = entry.value();
    Iterator<String> keys = resent.keys().iterator();
    JobView job =
        new JobView(
            new JobId(in.number(), shard),
            Tagged.read(new In(in.bytes()), Policy.class).withKeys(blank -> keys.next()),
            in.choice(STATUSES),
            in.count(),
            in.count(),
            in.count(),
            in.flag(),
            new JobView.Timeline(
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.number(),
                in.number()),
            null,
            List.of(),
            null,
            in.optional(i -> i.choice(REASONS)));
    return new Answer.Accepted(job, in.flag(), true);
  }

  public void keep(byte[] key, long until, Answer.Accepted receipt) {
    JobView job = receipt.job();
    JobView.Timeline times = job.times();
    Policy keyless = job.policy().withKeys(unused -> "");
    if (!keyless.equals(lastKeyless)) {
      lastKeyless = keyless;
      lastSpelled = Tagged.write(keyless);
    }
    entries.put(
        key,
        until,
        out ->
            out.number(job.id().serial())
                .bytes(lastSpelled)
                .choice(job.status())
                .number(job.attempts())
                .number(job.stalls())
                .number(job.items())
                .flag(job.sealed())
                .number(times.runAt())
                .number(times.readyAt())
                .number(times.deadline())
                .number(times.dequeuedAt())
                .number(times.failedAt())
                .number(times.completedAt())
                .number(times.purgeAt())
                .optional(job.waitingFor(), Out::choice)
                .flag(receipt.folded()));
  }
}
