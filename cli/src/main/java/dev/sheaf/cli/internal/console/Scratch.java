package dev.sheaf.cli.internal.console;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** A private temporary directory, removed on close or when the process is told to exit. */
public final class Scratch implements AutoCloseable {
  private final Path path;
  private final Thread onExit = new Thread(this::remove, "sheaf-scratch");

  public Scratch(String purpose) {
    try {
      path = Files.createTempDirectory("sheaf-" + purpose + "-").toAbsolutePath();
    } catch (IOException e) {
      String parent = System.getProperty("java.io.tmpdir");
      throw new CommandFailure("cannot make a directory in " + parent + ": " + Words.cause(e), e);
    }
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  public Path resolve(String name) {
    return path.resolve(name);
  }

  @Override
  public void close() {
    remove();
    Runtime.getRuntime().removeShutdownHook(onExit);
  }

  private void remove() {
    try {
      org.apache.kafka.common.utils.Utils.delete(path.toFile());
    } catch (IOException e) {
      LoggerFactory.getLogger(Scratch.class).warn("Could not remove {}: {}", path, Words.cause(e));
    }
  }
}
