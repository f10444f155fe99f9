package dev.sheaf.cli.internal.work;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Ends a worker's commands if the worker dies without doing so, as of SIGKILL.
 *
 * <p>It waits as a small shell that reads a pipe from the worker. However the worker ends, the
 * system closes that pipe. A worker that ended in good order has removed its directory by then;
 * otherwise the shell runs {@link #main}.
 */
final class OrphanReaper implements AutoCloseable {
  /** Takes all from its environment, so that a search for the worker by name does not kill it. */
  private static final String SCRIPT =
      """
      trap '' HUP INT QUIT TERM
      read -r line
      [ -d "$RUNS" ] && exec "$RUNTIME" -Xmx64m -XX:+UseSerialGC -XX:TieredStopAtLevel=1 "$MAIN" "$RUNS"
      """;

  private final ProcessBuilder builder;
  private Process shell;

  /** {@code directory} holds the {@link RunFiles}. */
  OrphanReaper(Path directory) throws IOException {
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", SCRIPT));
    // In a session of its own it also survives a SIGKILL to the worker's whole process group.
    if (Executables.find("setsid") != null) {
      command.add(0, "setsid");
    }
    builder =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    Map<String, String> environment = builder.environment();
    // The worker's own flags, such as a heap size or an agent, could keep this JVM from starting.
    environment.keySet().removeIf(name -> name.matches(".*JAVA_.*OPTIONS"));
    environment.put("RUNS", directory.toString());
    environment.put("RUNTIME", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    environment.put("CLASSPATH", System.getProperty("java.class.path"));
    environment.put("MAIN", OrphanReaper.class.getName());
    shell = builder.start();
  }

  /** Ends the runs whose files are in the directory {@code args[0]}, and removes it. */
  public static void main(String[] args) throws IOException {
    Path directory = Path.of(args[0]);
    List<RunFiles> runs = RunFiles.in(directory);
    ProcessTree.end(runs, runs.stream().flatMap(run -> run.process().stream()).toList());
    Stream.of(Objects.requireNonNullElse(directory.toFile().listFiles(), new File[0]))
        .forEach(File::delete);
    Files.deleteIfExists(directory);
  }

  /** Replaces the shell if something has killed it. */
  synchronized void keepAlive() throws IOException {
    if (!shell.isAlive()) {
      shell = builder.start();
    }
  }

  @Override
  public synchronized void close() {
    shell.destroyForcibly();
  }
}
