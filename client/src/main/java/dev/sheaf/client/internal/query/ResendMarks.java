package dev.sheaf.client.internal.query;

import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Resend;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Which refused enqueues were sent again, by {@link Rejected#place}. The first shard knows. */
public final class ResendMarks {
  private static final int SHARD = 0;

  private final Channel channel;

  public ResendMarks(Channel channel) {
    this.channel = channel;
  }

  /** One for each place. */
  public CompletableFuture<List<Resend>> of(List<String> places) {
    return channel
        .call(SHARD, new Command.Resends(places))
        .thenApply(answer -> JobQueries.expect(Answer.Resends.class, answer).resends());
  }

  /**
   * Fails with {@link ConflictException} unless the mark that is there has the time {@code seenAt}.
   */
  public CompletableFuture<Void> replace(String place, long seenAt, Resend resend) {
    return channel
        .call(SHARD, new Command.MarkResend(place, seenAt, resend))
        .thenAccept(answer -> JobQueries.expect(Answer.Done.class, answer));
  }
}
