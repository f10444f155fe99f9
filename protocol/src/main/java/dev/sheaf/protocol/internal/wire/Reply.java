package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.wire.v1.V1Clients;
import org.jspecify.annotations.Nullable;

/** An answer on its way to its caller, in the version that the caller speaks. */
public record Reply(Caller caller, Answer answer) {
  public static Reply decode(byte @Nullable [] message) {
    return Tagged.read(Frame.REPLY.open(V1Clients.uncover(message)).in(), Reply.class);
  }

  public byte[] encode() {
    return caller.protocol() == Versioned.FIRST
        ? V1Clients.encode(this)
        : V1Clients.cover(caller, Frame.REPLY.encode(this));
  }
}
