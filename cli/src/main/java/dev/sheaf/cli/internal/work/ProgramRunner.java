package dev.sheaf.cli.internal.work;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Scratch;
import dev.sheaf.cli.internal.console.StopSignal;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.flags.TraceFlag;
import dev.sheaf.client.internal.chunk.JobLine;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.worker.internal.handle.JobRunner;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs a program once for each job, with the job on its standard input. */
final class ProgramRunner implements JobRunner, AutoCloseable {
  /** The exit statuses that stand for SIGINT and SIGTERM. */
  private static final Set<Integer> STOPPED = Set.of(130, 143);

  private final List<String> command;
  private final Terminal terminal;
  private final StopSignal stop;
  private final Breakdown breakdown;
  private final Scratch scratch;
  private final Path directory;
  private final AtomicLong runs = new AtomicLong();
  private final OrphanReaper undertaker;
  private final SignalWitness witness;
  private final Map<RunFiles, ProcessHandle> running = new ConcurrentHashMap<>();
  private final Thread onExit = new Thread(this::endAll, "sheaf-end-programs");
  private volatile boolean endingAll;

  /** Throws {@link CommandFailure} if the program could not be started. */
  ProgramRunner(List<String> command, Terminal terminal, StopSignal stop, Breakdown breakdown) {
    Executables.check(command.get(0));
    this.command = List.copyOf(command);
    this.terminal = terminal;
    this.stop = stop;
    this.breakdown = breakdown;
    this.scratch = new Scratch("work");
    this.directory = scratch.resolve("");
    try {
      this.undertaker = new OrphanReaper(directory);
      this.witness = new SignalWitness();
    } catch (IOException e) {
      scratch.close();
      throw new CommandFailure(
          "cannot start the shell that watches commands: " + e.getMessage(), e);
    }
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  int running() {
    return running.size();
  }

  @Override
  public Outcome run(JobView job) {
    RunFiles files = new RunFiles(directory, Long.toString(runs.incrementAndGet()));
    try {
      undertaker.keepAlive();
      if (!stop.isRequested()) {
        witness.keepAlive();
      }
      // From a file, so that a program that does not read its input holds nothing up.
      Files.createDirectories(directory);
      Files.write(files.input(), JobLine.of(job, JobJson::job));
      ProcessBuilder builder = new ProcessBuilder(command).redirectInput(files.input().toFile());
      builder.environment().put(RunFiles.OUTCOME_VARIABLE, files.outcome().toString());
      passOn(job.traces().texts(), builder.environment());
      return watch(builder.start(), job, files);
    } catch (ClosedByInterruptException stopped) {
      return Outcome.snoozed(0);
    } catch (IOException e) {
      return breakdown.handBack(
          new CommandFailure("cannot start the command: " + e.getMessage(), e));
    } finally {
      files.delete();
    }
  }

  @Override
  public void close() {
    endAll();
    Runtime.getRuntime().removeShutdownHook(onExit);
    witness.close();
    undertaker.close();
    scratch.close();
  }

  /** OpenTelemetry's own variable names a parent, so it is set only where there is just one. */
  private static void passOn(List<String> traceparents, Map<String, String> environment) {
    environment.put("SHEAF_TRACEPARENTS", String.join(" ", traceparents));
    if (!traceparents.isEmpty()) {
      environment.remove(TraceFlag.VARIABLE);
      environment.remove("TRACESTATE");
    }
    if (traceparents.size() == 1) {
      environment.put(TraceFlag.VARIABLE, traceparents.get(0));
    }
  }

  private void endAll() {
    endingAll = true;
    ProcessTree.end(running.keySet(), running.values());
  }

  private Outcome watch(Process process, JobView job, RunFiles files) throws IOException {
    running.put(files, process.toHandle());
    Outcome own = null;
    try {
      files.noteProcess(process.toHandle());
      own = await(process);
    } catch (InterruptedException e) {
      // The worker replaces the outcome by its reason for the interrupt, and keeps the verdicts.
    } catch (Terminal.OutputFailure lost) {
      return breakdown.handBack(lost);
    } finally {
      if (own == null) {
        ProcessTree.end(List.of(files), List.of(process.toHandle()));
      }
      running.remove(files);
    }
    return OutcomeFile.apply(files.outcome(), job, own == null ? Outcome.snoozed(0) : own);
  }

  /** The outcome that the exit status gives, or null if the program was stopped from outside. */
  private @Nullable Outcome await(Process process)
      throws InterruptedException, Terminal.OutputFailure {
    Relay out = new Relay(process.getInputStream(), terminal::passOutput);
    Relay err = new Relay(process.getErrorStream(), terminal::passError);
    int status = process.waitFor();
    out.finish();
    err.finish();
    Terminal.OutputFailure lost = out.failure();
    if (lost != null) {
      throw lost;
    }
    if (status == 0) {
      return Outcome.done();
    }
    return wasStopped(status) ? null : Outcome.failed(failure(status, err.tail()));
  }

  /**
   * Whether a program failed because the worker is stopping, which is not the job's fault. Ctrl-C,
   * and a supervisor that signals a whole group, reach the program as well as the worker, and
   * either may hear of it first.
   */
  private boolean wasStopped(int status) throws InterruptedException {
    boolean signalled = STOPPED.contains(status) || witness.wasSignalled();
    return (signalled && stop.await(Duration.ofMillis(500))) || endingAll;
  }

  private Failure failure(int status, String errorTail) {
    String message = Words.cut(command.get(0), 200) + " exited with status " + status;
    return new Failure(errorTail.isEmpty() ? message : message + ": " + errorTail, "exit", null);
  }
}
