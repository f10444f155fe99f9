package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Limits;
import org.jspecify.annotations.Nullable;

/** A command on its way to a shard, which drops it {@code timeoutMs} after Kafka accepted it. */
public record Request(Caller caller, long timeoutMs, Command command) {
  public static Request decode(byte @Nullable [] message) {
    In in = Frame.REQUEST.open(message);
    return new Request(Caller.read(in), in.upTo(Limits.DURATION_MS), Command.read(in));
  }

  public byte[] encode() {
    Out out = Frame.REQUEST.begin();
    Caller.write(out, caller);
    command.write(out.number(timeoutMs));
    return Frame.end(out);
  }
}
