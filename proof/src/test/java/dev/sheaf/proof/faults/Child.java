package dev.sheaf.proof.faults;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One child JVM, from its start to its end. Signals go to its process id and to no other. */
final class Child {
  private static final Duration EXIT_LIMIT = Duration.ofSeconds(60);

  /**
   * A stopped process cannot notice that its parent has died. So a shell stops it, and lets it go
   * on when the shell's own input closes, or after two minutes.
   */
  private static final String FREEZE =
      "trap '' INT TERM HUP PIPE; kill -STOP $0 && echo; read -r -t 120; kill -CONT $0";

  private static final List<String> FLAGS =
      List.of(
          "-XX:TieredStopAtLevel=1",
          "-XX:+UseSerialGC",
          "-XX:-UsePerfData",
          "-XX:+ExitOnOutOfMemoryError",
          "-Xms64m",
          "-Xmx512m");

  private final String name;
  private final Path log;
  private final Process process;
  private Process freezer;
  private volatile boolean endExpected;

  /** {@code launcher} is the words to put before {@code java}. */
  Child(
      String name,
      Path directory,
      List<String> launcher,
      List<String> jvmFlags,
      Class<?> main,
      List<String> arguments)
      throws IOException {
    this.name = name;
    log = Files.createDirectories(directory.resolve("logs")).resolve(name + ".log");
    List<String> flags = new ArrayList<>(FLAGS);
    flags.addAll(jvmFlags);
    // A process that is killed cannot remove its temporary files.
    flags.add("-Djava.io.tmpdir=" + Files.createDirectories(directory.resolve("data/tmp")));
    ProcessBuilder jvm = Tether.jvm(launcher, flags, main, arguments);
    // As the command's launcher does.
    jvm.environment().put("MALLOC_ARENA_MAX", "2");
    process = jvm.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  String name() {
    return name;
  }

  boolean isAlive() {
    return process.isAlive();
  }

  boolean diedByItself() {
    return !endExpected && !process.isAlive();
  }

  /** From now on, its end is no surprise. */
  void expectEnd() {
    endExpected = true;
  }

  long residentMegabytes() throws IOException {
    return Files.readAllLines(Path.of("/proc/" + process.pid() + "/status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024)
        .findAny()
        .orElseThrow();
  }

  String output() throws IOException {
    return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
  }

  /** SIGKILL, which also ends a frozen process. Returns once the process is gone. */
  synchronized void kill() throws IOException, InterruptedException {
    endExpected = true;
    process.toHandle().destroyForcibly();
    thaw();
    awaitExit();
  }

  /** SIGTERM. Returns the exit status. */
  int terminate() throws InterruptedException {
    endExpected = true;
    // Process.destroy would also close the tether.
    process.toHandle().destroy();
    return awaitExit();
  }

  /** SIGSTOP. */
  synchronized void freeze() throws IOException {
    freezer = new ProcessBuilder("bash", "-c", FREEZE, String.valueOf(process.pid())).start();
    if (freezer.getInputStream().read() < 0) {
      throw new IOException("could not stop " + name);
    }
  }

  /** SIGCONT, if it is frozen. */
  synchronized void thaw() throws IOException, InterruptedException {
    if (freezer != null) {
      freezer.getOutputStream().close();
      freezer.waitFor();
      freezer = null;
    }
  }

  /** Returns the exit status. */
  int awaitExit() throws InterruptedException {
    return awaitExit(EXIT_LIMIT);
  }

  int awaitExit(Duration limit) throws InterruptedException {
    endExpected = true;
    if (!process.waitFor(limit.toSeconds(), TimeUnit.SECONDS)) {
      throw new AssertionError(name + " did not exit; see " + log);
    }
    return process.exitValue();
  }
}
