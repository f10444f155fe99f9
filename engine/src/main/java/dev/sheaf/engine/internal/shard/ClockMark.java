package dev.sheaf.engine.internal.shard;

import dev.sheaf.protocol.internal.wire.Frame;
import org.jspecify.annotations.Nullable;

/**
 * A time that a shard writes to its own partition of the results topic. When it reads the mark
 * back, it has read every renewal that was sent before then.
 */
public record ClockMark(long at) {
  public static ClockMark decode(byte @Nullable [] message) {
    return Frame.CLOCK_MARK.decode(message, ClockMark.class, in -> new ClockMark(in.number()));
  }

  public byte[] encode() {
    return Frame.CLOCK_MARK.encode(this);
  }
}
