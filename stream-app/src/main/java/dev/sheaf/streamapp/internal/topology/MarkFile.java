package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.engine.internal.shard.StartingShard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A file in a task's directory, all of which Streams deletes when it wipes the task. */
record MarkFile(Path file) implements StartingShard.Mark {
  @Override
  public boolean isSet() {
    return Files.exists(file);
  }

  @Override
  public void set() {
    try {
      Files.writeString(file, "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
