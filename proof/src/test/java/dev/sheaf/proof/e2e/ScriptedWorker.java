package dev.sheaf.proof.e2e;

import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.worker.Worker;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/**
 * A worker in a JVM of its own, for tests that signal it or that it does not survive. It prints
 * each payload as it starts on it. Then "halt" ends the JVM, "hold" waits for a line on standard
 * input, and anything else succeeds.
 */
final class ScriptedWorker implements AutoCloseable {
  private final Process process;
  private final List<String> started = new CopyOnWriteArrayList<>();

  ScriptedWorker(Sheaf sheaf, String queue) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    Path folder = Kafka.scratch("worker");
    process =
        new ProcessBuilder(
                java,
                "-Xmx96m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                ScriptedWorker.class.getName(),
                sheaf.connection().bootstrapServers(),
                sheaf.connection().namespace(),
                queue)
            .directory(folder.toFile())
            .redirectError(folder.resolve("err.txt").toFile())
            .start();
    Threads.start(
        "reader",
        () ->
            process
                .inputReader()
                .lines()
                .filter(line -> line.startsWith("> "))
                .forEach(line -> started.add(line.substring(2))));
  }

  public static void main(String[] args) {
    ProcessHandle.current()
        .parent()
        .orElseThrow()
        .onExit()
        .thenRun(() -> Runtime.getRuntime().halt(1));
    // A cold JVM on a busy machine can need longer than the usual few seconds to reach Kafka.
    Worker.builder(
            Connection.to(args[0])
                .namespace(args[1])
                .properties(Map.of("default.api.timeout.ms", 60_000)))
        .pool(args[2])
        .queues(args[2])
        .handleOthers(
            work -> {
              String payload = work.payload().asText();
              System.out.println("> " + payload);
              if (payload.equals("halt")) {
                Runtime.getRuntime().halt(1);
              } else if (payload.equals("hold")) {
                System.in.read();
              }
            })
        .run();
  }

  List<String> started() {
    return started;
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Unlike {@link Process#destroy}, this leaves the pipes open. */
  void sigterm() {
    process.toHandle().destroy();
  }

  void release() throws IOException {
    process.getOutputStream().write('\n');
    process.getOutputStream().flush();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
