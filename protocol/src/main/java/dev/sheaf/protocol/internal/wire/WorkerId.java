package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.annotation.JsonProperty;

/**
 * Who asks for jobs.
 *
 * @param process random and new for each member of a pool's consumer group
 * @param lane tells apart the workers that share one member's mailbox, as HTTP streams do
 * @param protocol the version that the worker speaks, and so the version of its mail
 */
public record WorkerId(long process, @JsonProperty("session") int lane, int protocol) {
  /** A worker of this release. */
  public WorkerId(long process, int lane) {
    this(process, lane, Versioned.PROTOCOL.current());
  }
}
