package dev.sheaf.protocol.internal.wire;

import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.wire.v1.V1Clients;
import org.jspecify.annotations.Nullable;

/** A command on its way to a shard, which drops it {@code timeoutMs} after Kafka accepted it. */
public record Request(Caller caller, long timeoutMs, Command command) {
  public Request {
    MalformedException.unlessWithin("a timeout", timeoutMs, 0, Limits.DURATION_MS);
  }

  public static Request decode(byte @Nullable [] message) {
    return Frame.REQUEST.decode(message, Request.class, V1Clients::readRequest);
  }

  public byte[] encode() {
    return Frame.REQUEST.encode(this);
  }
}
