package dev.sheaf.cli.internal.work;

import dev.sheaf.protocol.internal.wire.Outcome;
import java.util.concurrent.CompletableFuture;

/**
 * A failure of the worker and not of the job, such as a closed output. The worker stops, and the
 * job goes back with no attempt spent.
 */
final class Breakdown {
  private final CompletableFuture<Exception> first = new CompletableFuture<>();

  /** Records the fault, and returns the outcome that spends no attempt. */
  Outcome handBack(Exception fault) {
    first.complete(fault);
    return Outcome.snoozed(0);
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The action only begins a drain.
  void then(Runnable action) {
    first.thenRun(action);
  }

  void rethrow() throws Exception {
    if (first.isDone()) {
      throw first.join();
    }
  }
}
