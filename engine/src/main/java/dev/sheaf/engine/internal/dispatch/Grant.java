package dev.sheaf.engine.internal.dispatch;

import dev.sheaf.engine.internal.v1.V1Messages;
import dev.sheaf.protocol.internal.wire.Frame;
import dev.sheaf.protocol.internal.wire.WorkerId;
import org.jspecify.annotations.Nullable;

/**
 * Tells a shard to give a worker up to {@code count} jobs of one queue.
 *
 * @param wantsEndings whether the worker is to be told when each of these leases ends
 * @param askedAt copied into the delivery, so that the worker can tell how old that is
 * @param large whether the jobs are to be those with a large payload, or the others
 */
public record Grant(
    long id,
    WorkerId worker,
    String pool,
    int mailbox,
    boolean wantsEndings,
    String queue,
    int count,
    long askedAt,
    boolean large) {
  /**
   * After this a grant gets an empty answer. It must be far longer than a grant takes to reach its
   * shard and be answered.
   */
  public static final long EXPIRY_MS = 5_000;

  public static Grant decode(byte @Nullable [] message) {
    return Frame.GRANT.decode(message, Grant.class, V1Messages::readGrant);
  }

  public byte[] encode() {
    return Frame.GRANT.encode(this);
  }
}
