package dev.sheaf.protocol.internal.wire;

/**
 * Who asks for jobs.
 *
 * @param process random and new for each member of a pool's consumer group
 * @param session tells apart the workers that share one member's mailbox, as HTTP streams do
 * @param protocol the version that the worker speaks, and so the version of its mail
 */
public record WorkerId(long process, int session, int protocol) {
  /** A worker of this release. */
  public WorkerId(long process, int session) {
    this(process, session, Versioned.PROTOCOL.current());
  }
}
