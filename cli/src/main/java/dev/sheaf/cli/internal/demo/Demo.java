package dev.sheaf.cli.internal.demo;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.enqueue.EnqueueSource;
import dev.sheaf.cli.internal.enqueue.Feed;
import dev.sheaf.client.internal.query.JobQueries;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Gateway;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.client.internal.text.JsonText;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.TypeEntry;
import dev.sheaf.protocol.internal.config.TypeOverride;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.worker.internal.handle.JobRunner;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import dev.sheaf.worker.internal.work.WorkerRuntime;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Runs a demo against a running service: enqueues jobs, runs them, and prints the totals. */
final class Demo {
  private static final int QUIET_ENQUEUES = 3;
  private static final int BURST_ENQUEUES = 10_000;
  private static final int WORKERS = 2;
  private static final Duration CALL_TIME = Duration.ofMillis(50);
  private static final Duration POLL = Duration.ofMillis(50);
  private static final long STUCK_MS = 90_000;

  /** Jobs that a limit holds for longer than this are reported, not waited for. */
  private static final long LONGEST_HOLD_MS = 10_000;

  private record Taken(ValidEnqueue enqueue, boolean inParts, Answer.Accepted receipt) {}

  private final Terminal terminal;
  private final StopSignal stop;
  private final Gateway gateway;
  private final Configuration configuration;
  private final DemoTotals ledger = new DemoTotals();
  private final BatchLines lines;
  private final List<WorkerRuntime> workers = new ArrayList<>();
  private volatile CountDownLatch sending = new CountDownLatch(0);

  Demo(Terminal terminal, StopSignal stop, Gateway gateway, Configuration configuration) {
    this.terminal = terminal;
    this.stop = stop;
    this.gateway = gateway;
    this.configuration = configuration;
    this.lines = new BatchLines(terminal);
  }

  int builtIn() throws InterruptedException, Terminal.OutputFailure {
    ShopWorkload workload = new ShopWorkload();
    try {
      startWorkers(1, CALL_TIME);
      section(
          "A shop enqueues push notifications, search updates and page views, one at a time.",
          "%d workers take them, and each handler call lasts %d ms, like a call to a remote API."
              .formatted(WORKERS, CALL_TIME.toMillis()));
      section("While it is quiet, nothing waits for a batch to fill:");
      for (int i = 0; i < QUIET_ENQUEUES; i++) {
        feed(List.of(workload.next(1)));
        awaitRest();
      }
      section(
          "Now %s come at once. While the workers are busy, the batches fill:"
              .formatted(Words.count(BURST_ENQUEUES, "enqueue")));
      Feed.Totals totals = feedWhileBusy(workload.next(BURST_ENQUEUES));
      int status = finish(totals);
      new RateScene(terminal, stop).play(gateway.kafka().connection());
      section(
          "Next: 'sheaf demo FILE' tries your own enqueues, and 'sheaf dev' keeps Sheaf running.");
      return status;
    } finally {
      stopWorkers();
    }
  }

  /** The workers start last, so that the batches depend on the file and not on timing. */
  int of(List<EnqueueSource> inputs) throws InterruptedException, Terminal.OutputFailure {
    try {
      Feed.Totals totals = feed(inputs);
      if (totals.accepted() > 0) {
        section(
            "The service has %s. Workers that come to this backlog get:"
                .formatted(Words.count(totals.accepted(), "enqueue")));
        startWorkers(8, Duration.ZERO);
      }
      return finish(totals);
    } finally {
      stopWorkers();
    }
  }

  private void section(String... text) throws Terminal.OutputFailure {
    lines.endSection();
    terminal.note("");
    Stream.of(text).forEach(terminal::note);
  }

  /** The calls under way last until all is sent, so that a slow machine shows full batches too. */
  private Feed.Totals feedWhileBusy(EnqueueSource burst) throws InterruptedException {
    sending = new CountDownLatch(1);
    try {
      return feed(List.of(burst));
    } finally {
      sending.countDown();
    }
  }

  private Feed.Totals feed(List<EnqueueSource> inputs) throws InterruptedException {
    Feed.Totals totals =
        new Feed<>(
                terminal,
                this::submit,
                all ->
                    all.forEach(
                        taken ->
                            ledger.accepted(
                                taken.enqueue(), taken.inParts(), taken.receipt(), gateway.now())))
            .run(inputs, stop);
    if (!totals.complete()) {
      throw new CommandFailure("the demo did not finish");
    }
    return totals;
  }

  private CompletableFuture<Taken> submit(JsonNode json) {
    Outgoing outgoing = Outgoing.of(json, gateway.now());
    boolean inParts = outgoing.parts().size() > 1;
    return gateway
        .submit(outgoing)
        .thenApply(receipt -> new Taken(asAccepted(json), inParts, receipt));
  }

  /** A type's default or override may decide how many items and batches an enqueue has. */
  private ValidEnqueue asAccepted(JsonNode json) {
    JsonNode tree = JsonText.in(json.get("payload")) == null ? json : JsonText.of(json).tree();
    TypeEntry type = configuration.type(tree.path("type").asText());
    if (type == null) {
      return EnqueueParser.parse(tree, gateway.now());
    }
    JsonNode whole = type.complete((ObjectNode) tree);
    ValidEnqueue enqueue = EnqueueParser.parse(whole, gateway.now());
    return TypeOverride.fitted(
        enqueue,
        type.override().applyTo(enqueue.policy(), whole.hasNonNull("max_latency"), Set.of()));
  }

  private void startWorkers(int slots, Duration callTime) {
    WorkerSettings settings =
        new WorkerSettings(
            Topics.DEFAULT_POOL,
            List.of(),
            slots,
            WorkerSettings.DEFAULT_TIMEOUT,
            WorkerSettings.DEFAULT_DRAIN_TIMEOUT,
            WorkerSettings.NO_JOB_LIMIT);
    JobRunner handler =
        job -> {
          Thread.sleep(callTime.toMillis());
          sending.await();
          ledger.ran(job);
          lines.show(job);
          return Outcome.done();
        };
    while (workers.size() < WORKERS) {
      workers.add(
          WorkerRuntime.start(
              gateway.kafka().connection(), settings, handler, new CompositeMeterRegistry()));
    }
  }

  private void stopWorkers() {
    workers.forEach(WorkerRuntime::drain);
    workers.forEach(WorkerRuntime::close);
    workers.clear();
  }

  private int finish(Feed.Totals totals) throws InterruptedException, Terminal.OutputFailure {
    awaitRest();
    // A job may come due at any moment, so what is left is counted with no worker running.
    stopWorkers();
    UnfinishedJobs left = awaitBacklog(backlog -> backlog.inFlight() == 0);
    section();
    terminal.print(ledger.summary(totals.refused(), left));
    ledger.check(left);
    return totals.exitStatus();
  }

  private void awaitRest() throws InterruptedException {
    awaitBacklog(
        backlog ->
            backlog.inFlight() == 0
                && !backlog.runnable()
                && (backlog.jobs() == 0 || gateway.now() > ledger.worthWaitingUntil()));
  }

  private boolean isLimited(UnfinishedJobs backlog) {
    return backlog.inFlight() == 0 && !configuration.queues().isEmpty();
  }

  private UnfinishedJobs awaitBacklog(Predicate<UnfinishedJobs> condition)
      throws InterruptedException {
    long changedAt = gateway.now();
    UnfinishedJobs last = null;
    do {
      UnfinishedJobs backlog = UnfinishedJobs.of(Channel.await(new JobQueries(gateway).queues()));
      if (condition.test(backlog)) {
        return backlog;
      }
      if (!backlog.equals(last)) {
        changedAt = gateway.now();
        last = backlog;
      } else if (isLimited(backlog) && gateway.now() - changedAt > LONGEST_HOLD_MS) {
        return backlog;
      } else if (gateway.now() - changedAt > STUCK_MS) {
        throw new CommandFailure("the workers get no jobs; --log-level info may show why");
      }
    } while (!stop.await(POLL));
    throw new CommandFailure("the demo did not finish");
  }
}
