package dev.sheaf.engine.internal.shard;

import dev.sheaf.engine.internal.shard.state.Expiring;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.In;
import dev.sheaf.protocol.internal.wire.Out;
import dev.sheaf.protocol.internal.wire.Resend;
import dev.sheaf.protocol.internal.wire.Tagged;
import java.time.Duration;

/** Remembers which refused enqueues were sent again, so that no two operators send the same one. */
final class Resends {
  /** Longer than the rejected topic keeps a record. */
  static final long KEPT_MS = Duration.ofDays(45).toMillis();

  /** Many pages of refusals, and still less work than a {@link Slice}. */
  static final int MOST_READ = 1_000;

  private Resends() {}

  static Answer read(ShardContext shard, Command.Resends command) {
    if (command.refusals().size() > MOST_READ) {
      return new Answer.Conflict(
          "the marks of at most " + MOST_READ + " refusals are read at once");
    }
    return new Answer.Resends(
        command.refusals().stream().map(refusal -> find(shard, key(shard, refusal))).toList());
  }

  static Answer mark(ShardContext shard, Command.MarkResend command, long now) {
    byte[] key = key(shard, command.refusal());
    if (find(shard, key).at() != command.seenAt()) {
      return new Answer.Conflict("someone else has just sent this refusal again");
    }
    shard.expiring.put(key, now + KEPT_MS, out -> out.bytes(Tagged.write(command.resend())));
    return new Answer.Done();
  }

  private static byte[] key(ShardContext shard, String refusal) {
    return shard.expiring.key(new Out().number('R').text(refusal));
  }

  private static Resend find(ShardContext shard, byte[] key) {
    Expiring.Entry entry = shard.expiring.find(key);
    return entry == null ? Resend.NONE : Tagged.read(new In(entry.value().bytes()), Resend.class);
  }
}
