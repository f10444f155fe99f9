package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.engine.internal.v1.V1Messages;
import dev.sheaf.protocol.internal.wire.Frame;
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
    return Frame.GRANT.decode(message, Grant.class, V1Messages::readGrant);
  }

  public byte[] encode() {
    return Frame.GRANT.encode(this);
  }
}
