package dev.sheaf.cli.internal.enqueue;

import dev.sheaf.cli.internal.console.CommandFailure;
import dev.sheaf.cli.internal.console.Terminal;
import dev.sheaf.cli.internal.console.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;

/** A named stream of enqueues, which is opened when its turn comes. */
public record EnqueueSource(String name, Callable<InputStream> opener) {
  /**
   * The files, with {@code -} or none at all for standard input. All are checked here, so that a
   * misspelt name stops the command before it has sent half of its input.
   */
  public static List<EnqueueSource> of(List<String> files, Terminal terminal) {
    if (files.indexOf("-") != files.lastIndexOf("-")) {
      throw new CommandFailure("standard input can be read only once");
    }
    return (files.isEmpty() ? List.of("-") : files)
        .stream()
            .map(file -> file.equals("-") ? new EnqueueSource("<stdin>", terminal::in) : file(file))
            .toList();
  }

  private static EnqueueSource file(String name) {
    Path path = Path.of(name);
    try {
      path.getFileSystem().provider().checkAccess(path, java.nio.file.AccessMode.READ);
    } catch (IOException e) {
      throw new CommandFailure("cannot read " + name + ": " + Words.cause(e), e);
    }
    if (Files.isDirectory(path)) {
      throw new CommandFailure("cannot read " + name + ": it is a directory");
    }
    // Unlike a channel's stream, this one also works on a named pipe.
    return new EnqueueSource(name, () -> new java.io.FileInputStream(name));
  }
}
