package dev.sheaf.cli.internal.work;

import dev.sheaf.protocol.internal.wire.Outcome;
import java.util.concurrent.CompletableFuture;

/** A fault of the worker's own, such as a closed output. It ends the worker and costs no job. */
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
