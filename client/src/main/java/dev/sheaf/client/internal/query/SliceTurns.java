package dev.sheaf.client.internal.query;

import dev.sheaf.protocol.internal.wire.Answer;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * Makes the slices of one long scan take turns. Shards share stream threads, so with a slice under
 * way in each of them, an enqueue would wait behind all those slices at each of its hops.
 */
final class SliceTurns {
  /** One is worked on while the other travels. */
  static final int AT_ONCE = 2;

  private final Deque<CompletableFuture<?>> latest =
      new ArrayDeque<>(Collections.nCopies(AT_ONCE, CompletableFuture.completedFuture(null)));

  /**
   * Sends a slice once the one whose place it takes is answered. If that failed, this fails too.
   */
  CompletableFuture<Answer> inTurn(Supplier<CompletableFuture<Answer>> send) {
    CompletableFuture<CompletableFuture<?>> before = new CompletableFuture<>();
    CompletableFuture<Answer> answer =
        before.thenCompose(slice -> slice).thenCompose(answered -> send.get());
    before.complete(replace(answer));
    return answer;
  }

  private synchronized CompletableFuture<?> replace(CompletableFuture<?> slice) {
    latest.add(slice);
    return latest.remove();
  }
}
