package dev.sheaf.proof.faults;

import dev.sheaf.proof.e2e.ClassArchive;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * The main class of every child process. It runs another main class, and halts when its standard
 * input closes, as it does when the parent dies, or when its time is up.
 */
public final class Tether {
  private static final Duration LIFETIME = Duration.ofMinutes(30);

  private Tether() {}

  /** A JVM with this one's class path, which runs {@code main} on a tether. */
  static ProcessBuilder jvm(
      List<String> launcher, List<String> flags, Class<?> main, List<String> arguments) {
    List<String> command = new ArrayList<>(launcher);
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ClassArchive.flags());
    command.addAll(ClassArchive.properties());
    command.addAll(flags);
    command.add("-Dlogback.configurationFile=dev/sheaf/proof/faults/logback.xml");
    command.addAll(List.of(Tether.class.getName(), main.getName()));
    command.addAll(arguments);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(variable -> variable.startsWith("SHEAF_"));
    builder.environment().put("CLASSPATH", ClassArchive.classPath());
    return builder;
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    CompletableFuture<Void> cut = new CompletableFuture<>();
    cut.orTimeout(LIFETIME.toSeconds(), TimeUnit.SECONDS)
        .whenComplete((unused, timeout) -> Runtime.getRuntime().halt(99));
    Thread reader = new Thread(() -> awaitEndOfInput(cut), "tether");
    reader.setDaemon(true);
    reader.start();
    Class.forName(args[0])
        .getMethod("main", String[].class)
        .invoke(null, (Object) Arrays.copyOfRange(args, 1, args.length));
  }

  private static void awaitEndOfInput(CompletableFuture<Void> cut) {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
      cut.complete(null);
    } catch (IOException e) {
      cut.completeExceptionally(e);
    }
  }
}
