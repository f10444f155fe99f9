package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.WorkerId;
import org.jspecify.annotations.Nullable;

/**
 * Tells a shard to give a worker up to {@code count} jobs of one queue.
 *
 * @param askedAt to be echoed in the delivery
 */
public record Grant(
    long id,
    WorkerId worker,
    String pool,
    int mailbox,
    boolean wantsEndings,
    String queue,
    int count,
    long askedAt) {
  /** After this a grant gets an empty answer. It must stay far above a round trip. */
  public static final long EXPIRY_MS = 5_000;

  public static Grant decode(byte @Nullable [] message) {
    In in = Frame.GRANT.open(message);
    return new Grant(
        in.number(),
        WorkerId.read(in),
        in.text(),
        in.count(),
        in.flag(),
        in.text(),
        in.count(),
        in.number());
  }

  public byte[] encode() {
    Out out = Frame.GRANT.begin().number(id);
    WorkerId.write(out, worker);
    return Frame.end(
        out.text(pool)
            .number(mailbox)
            .flag(wantsEndings)
            .text(queue)
            .number(count)
            .number(askedAt));
  }
}
