package dev.sheaf.cli.internal.work;

import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.flags.FlagValues;
import dev.sheaf.cli.internal.flags.KafkaFlags;
import dev.sheaf.client.Connection;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Topics;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import dev.sheaf.worker.internal.work.WorkerRuntime;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs a worker. */
@Command(
    name = "work",
    customSynopsis = "sheaf work [OPTIONS] [-- COMMAND...]",
    description = {
      "Run a worker that prints jobs, or gives each to a command.",
      "COMMAND gets the job as JSON on standard input, and exit status 0 is success. To judge single "
          + "items, it writes {\"retry\":[indexes],\"reject\":[indexes]} to the file $SHEAF_OUTCOME, "
          + "which also takes done, snooze, retry_at, kill and message."
    },
    footerHeading = "%nExamples:%n",
    footer = {
      "  sheaf work --max-jobs 1",
      "  sheaf work --queues push,mail --concurrency 8 -- python3 handler.py"
    })
public final class WorkCommand implements Callable<Integer> {
  private final Terminal terminal;

  @Spec CommandSpec spec;

  @Parameters(
      paramLabel = "COMMAND",
      description = "A program and its arguments, run for each job.")
  List<String> command = List.of();

  @Option(
      names = "--queues",
      paramLabel = "QUEUE",
      split = Names.COMMA,
      splitSynopsisLabel = ",",
      converter = FlagValues.AsName.class,
      description = "The queues to take jobs from. Default: all.")
  @Nullable List<String> queues;

  @Option(
      names = "--pool",
      paramLabel = "NAME",
      description = "The workers that this one is scaled with. Default: default.")
  String pool = Topics.DEFAULT_POOL;

  @Option(names = "--concurrency", paramLabel = "N", description = "Jobs at once. Default: 1.")
  int concurrency = 1;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      converter = FlagValues.AsDuration.class,
      description = "A job that runs for longer is ended and has failed. Default: 1h.")
  Duration timeout = WorkerSettings.DEFAULT_TIMEOUT;

  @Option(
      names = "--drain-timeout",
      paramLabel = "DURATION",
      converter = FlagValues.AsDuration.class,
      description = "After SIGTERM, jobs that run for longer are handed back. Default: 25s.")
  Duration drainTimeout = WorkerSettings.DEFAULT_DRAIN_TIMEOUT;

  @Option(names = "--max-jobs", paramLabel = "N", description = "Exit after this many jobs.")
  long maxJobs = WorkerSettings.NO_JOB_LIMIT;

  @Option(
      names = "--metrics-port",
      paramLabel = "PORT",
      converter = FlagValues.AsPort.class,
      description = "Serve Prometheus metrics at /metrics; 0 picks a free port.")
  @Nullable Integer metricsPort;

  @Option(
      names = "--metrics-host",
      paramLabel = "HOST",
      description = "The address of the metrics port. Default: 127.0.0.1.")
  String metricsHost = "127.0.0.1";

  @Mixin final KafkaFlags kafka = new KafkaFlags();

  public WorkCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() throws Exception {
    Connection connection = kafka.connection();
    WorkerSettings settings = FlagValues.checked(spec, this::settings);
    for (String queue : settings.queues()) {
      if (!queue.equals(queue.strip())) {
        terminal.note("The spaces in " + Json.quote(queue) + " are part of the queue's name.");
      }
    }
    Breakdown breakdown = new Breakdown();
    try (StopSignal stop = new StopSignal();
        ProgramRunner program =
            command.isEmpty() ? null : new ProgramRunner(command, terminal, stop, breakdown);
        MetricsServer metrics =
            metricsPort == null ? null : new MetricsServer(metricsHost, metricsPort);
        WorkerRuntime worker =
            WorkerRuntime.start(
                connection,
                settings,
                program == null ? job -> print(job, breakdown) : program,
                metrics == null ? new CompositeMeterRegistry() : metrics.registry())) {
      breakdown.then(worker::drain);
      stop.then(
          () -> {
            worker.drain();
            if (program != null && program.running() > 0) {
              terminal.note(
                  "Stopping: waiting for " + Words.count(program.running(), "running job"));
            }
          });
      if (metrics != null) {
        terminal.note("Metrics are at " + metrics.url());
      }
      if (terminal.isInteractive()) {
        terminal.note("Waiting for jobs; Ctrl-C stops.");
      }
      worker.join();
    }
    breakdown.rethrow();
    return 0;
  }

  private WorkerSettings settings() {
    if (queues != null && queues.isEmpty()) {
      throw new IllegalArgumentException("--queues names no queue; leave it out to take all");
    }
    return new WorkerSettings(
        pool, queues == null ? List.of() : queues, concurrency, timeout, drainTimeout, maxJobs);
  }

  private Outcome print(JobView job, Breakdown breakdown) {
    try {
      PrintedJob.print(job, terminal);
      return Outcome.done();
    } catch (Terminal.OutputFailure e) {
      return breakdown.handBack(e);
    }
  }
}
