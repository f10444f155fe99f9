package dev.sheaf.protocol.internal.wire;

import org.jspecify.annotations.Nullable;

/** An answer on its way to its caller. */
public record Reply(Caller caller, Answer answer) {
  public static Reply decode(byte @Nullable [] message) {
    In in = Frame.REPLY.open(message);
    return new Reply(Caller.read(in), Answer.read(in));
  }

  public byte[] encode() {
    Out out = Frame.REPLY.begin();
    Caller.write(out, caller);
    answer.write(out);
    return Frame.end(out);
  }
}
