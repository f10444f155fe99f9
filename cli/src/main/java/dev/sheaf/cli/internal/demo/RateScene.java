package dev.sheaf.cli.internal.demo;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.TextTable;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.client.BatchKind;
import dev.sheaf.client.Connection;
import dev.sheaf.client.JobKind;
import dev.sheaf.client.SheafClient;
import dev.sheaf.worker.Batch;
import dev.sheaf.worker.Worker;
import java.time.Duration;
import java.util.List;

/** Sends the same texts to a rate-limited provider twice: with no limit, and then under a rate. */
final class RateScene {
  /** The payload. Those of one country fold together. */
  record Texts(String country, List<Integer> recipients) {}

  private static final String QUEUE = "demo-texts";
  private static final String RATE = "rate: {jobs: 6, per: 1s}";
  private static final BatchKind<Texts, Integer> TEXTS =
      JobKind.of(QUEUE, Texts.class).queue(QUEUE).batch(".recipients", Integer.class).limit(200);
  private static final List<String> COUNTRIES = List.of("br", "de", "in", "us");
  private static final int STEPS = 150;
  private static final int ALL_TEXTS = STEPS * COUNTRIES.size();
  private static final Duration STEP = Duration.ofMillis(10);
  private static final Duration STUCK = Duration.ofSeconds(90);

  private final Terminal terminal;
  private final StopSignal stop;
  private volatile LimitedProvider provider = new LimitedProvider();

  RateScene(Terminal terminal, StopSignal stop) {
    this.terminal = terminal;
    this.stop = stop;
  }

  void play(Connection connection) throws InterruptedException, Terminal.OutputFailure {
    terminal.note("");
    terminal.note(
        "A provider allows %d calls a second, and %d texts stream in. A 429 throttles the queue."
            .formatted(LimitedProvider.CALLS_A_SECOND, ALL_TEXTS));
    terminal.note("Then the queue is given a rate, and batches fill while they wait for it:");
    TextTable table =
        new TextTable("LIMIT", ">429s", ">ACCEPTED CALLS", ">TEXTS A CALL", ">TEXTS SENT");
    Worker worker = Worker.builder(connection).concurrency(4).handle(TEXTS, this::call).start();
    try (worker;
        SheafClient client = SheafClient.connect(connection)) {
      // Once this has run, the worker has joined its group.
      send(client, 1);
      addRow(table, "none", send(client, STEPS));
      client.applyConfig("queues: {%s: {%s}}".formatted(QUEUE, RATE));
      addRow(table, RATE, send(client, STEPS));
    }
    terminal.print(table.lines());
  }

  private void call(Batch<Texts, Integer> batch) {
    if (!provider.accepts(batch.values().size())) {
      batch.throttle(LimitedProvider.RETRY_AFTER);
    }
  }

  /** Enqueues texts one by one, and waits until a fresh provider has accepted them all. */
  @SuppressWarnings("FutureReturnValueIgnored") // The flush throws if any has failed.
  private LimitedProvider.Counts send(SheafClient client, int steps) throws InterruptedException {
    provider = new LimitedProvider();
    int sent = 0;
    for (int step = 0; step < steps; step++) {
      for (String country : COUNTRIES) {
        client.enqueue(TEXTS.job(new Texts(country, List.of(sent++))));
      }
      pause();
    }
    client.flush();
    long giveUpAt = System.nanoTime() + STUCK.toNanos();
    while (provider.counts().items() < sent) {
      if (System.nanoTime() - giveUpAt > 0) {
        throw new CommandFailure("the provider gets no calls; --log-level info may show why");
      }
      pause();
    }
    return provider.counts();
  }

  private void pause() throws InterruptedException {
    if (stop.await(STEP)) {
      throw new CommandFailure("the demo did not finish");
    }
  }

  private static void addRow(TextTable table, String limit, LimitedProvider.Counts counts) {
    table.add(
        limit,
        Words.number(counts.refused()),
        Words.number(counts.calls()),
        Words.number(Math.round((double) counts.items() / counts.calls())),
        Words.number(counts.items()));
  }
}
