package dev.sheaf.cli.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Sends the enqueues of some inputs and reports on each, in order. A refusal is named and the rest
 * go on. Any other failure, or a signal, stops it, and it says how far it came.
 */
public final class Feed<T> {
  private static final long STATUS_NANOS = TimeUnit.MILLISECONDS.toNanos(200);
  private static final int MOST_AT_ONCE = 500;

  /** Takes the answers to accepted enqueues, as many at a time as have come. */
  public interface Listener<T> {
    void accepted(List<T> answers) throws Terminal.OutputFailure;
  }

  /** It is {@code complete} if every entry of the input was either accepted or refused. */
  public record Totals(long accepted, long refused, boolean complete) {
    public int exitStatus() {
      return complete && refused == 0 ? 0 : 1;
    }
  }

  private final Terminal terminal;
  private final Window<T> window;
  private final Listener<T> listener;
  private final List<T> answers = new ArrayList<>();
  private long accepted;
  private long refused;
  private long unconfirmed;
  private String firstUnconfirmed = "";
  private boolean outputFailed;
  private long statusAt = System.nanoTime();

  /** {@code send} refuses an enqueue with a {@link Refusal}, thrown or in its future. */
  public Feed(
      Terminal terminal, Function<JsonNode, CompletableFuture<T>> send, Listener<T> listener) {
    this.terminal = terminal;
    this.window = new Window<>(send);
    this.listener = listener;
  }

  public Totals run(List<EnqueueSource> inputs, StopSignal stop) throws InterruptedException {
    stop.then(window::stop);
    window.start(inputs);
    Window.Sent<T> last = null;
    for (Window.Sent<T> next = window.take(); next != null; next = window.take()) {
      last = next;
      settle(next);
      if (!window.hasAnswer() || answers.size() >= MOST_AT_ONCE) {
        report();
      }
    }
    report();
    terminal.status("");
    if (unconfirmed > 0) {
      terminal.error(
          ("no confirmation came for %s, from %s on; sending again may add their items twice,"
                  + " unless they have an idempotency_key")
              .formatted(Words.count(unconfirmed, "enqueue"), firstUnconfirmed));
    }
    if (!window.wasReadToEnd()) {
      terminal.error(
          "stopped; nothing " + (last == null ? "" : "after " + last.place() + " ") + "was sent");
    }
    return new Totals(
        accepted, refused, window.wasReadToEnd() && unconfirmed == 0 && !outputFailed);
  }

  private void settle(Window.Sent<T> sent) {
    try {
      answers.add(Channel.await(sent.answer()));
      accepted++;
    } catch (Refusal refusal) {
      report();
      refused++;
      terminal.error(sent.place() + ": " + refusal.getMessage());
    } catch (SheafException e) {
      if (unconfirmed++ == 0) {
        firstUnconfirmed = sent.place();
        terminal.error(sent.place() + ": " + e.getMessage());
        window.stop();
      }
    }
  }

  private void report() {
    try {
      if (!outputFailed) {
        listener.accepted(answers);
      }
    } catch (Terminal.OutputFailure e) {
      outputFailed = true;
      terminal.error(String.valueOf(e.getMessage()));
      window.stop();
    }
    answers.clear();
    if (System.nanoTime() - statusAt > STATUS_NANOS) {
      statusAt = System.nanoTime();
      terminal.status(Words.number(accepted) + " enqueued, " + Words.number(refused) + " refused");
    }
  }
}
