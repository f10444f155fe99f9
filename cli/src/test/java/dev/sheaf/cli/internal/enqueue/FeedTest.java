package dev.sheaf.cli.internal.enqueue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.UnavailableException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(30)
class FeedTest {
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Terminal terminal =
      new Terminal(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, "");

  private static List<EnqueueSource> input(String text) {
    return List.of(new EnqueueSource("in", () -> new ByteArrayInputStream(text.getBytes(UTF_8))));
  }

  @Test
  void windowBoundsWhatIsInFlightByCountAndByBytes() throws Exception {
    assertThat(sentUntilBlocked("{}\n".repeat(Window.MAX_ENQUEUES * 2)))
        .isEqualTo(Window.MAX_ENQUEUES);
    String megabyte = "{\"payload\":\"" + "x".repeat((1 << 20) - 14) + "\"}\n";
    assertThat(sentUntilBlocked(megabyte.repeat(20))).isEqualTo(16);
  }

  private static int sentUntilBlocked(String text) throws InterruptedException {
    AtomicInteger sent = new AtomicInteger();
    AtomicReference<Thread> reader = new AtomicReference<>();
    Window<Void> window =
        new Window<>(
            json -> {
              reader.set(Thread.currentThread());
              sent.incrementAndGet();
              return new CompletableFuture<>();
            });
    window.start(input(text));
    await().until(() -> reader.get() != null && reader.get().getState() == Thread.State.WAITING);
    window.stop();
    for (Object entry = window.take(); entry != null; ) {
      entry = window.take();
    }
    return sent.get();
  }

  @Test
  void lostServiceStopsTheFeedAndSaysHowFarItCame() throws Exception {
    AtomicInteger sent = new AtomicInteger();
    List<Integer> answers = new ArrayList<>();
    Feed<Integer> feed =
        new Feed<>(
            terminal,
            json ->
                sent.incrementAndGet() <= 2
                    ? CompletableFuture.completedFuture(sent.get())
                    : CompletableFuture.failedFuture(new UnavailableException("no answer", null)),
            answers::addAll);
    try (StopSignal stop = new StopSignal()) {
      assertThat(feed.run(input("{}\n".repeat(1_000_000)), stop))
          .isEqualTo(new Feed.Totals(2, 0, false));
    }
    assertThat(answers).containsExactly(1, 2);
    assertThat(err.toString(UTF_8))
        .hasLineCount(3)
        .contains(
            "in:3: no answer",
            "no confirmation came for " + Words.number(sent.get() - 2),
            "nothing after in:" + sent + " was sent");
  }
}
