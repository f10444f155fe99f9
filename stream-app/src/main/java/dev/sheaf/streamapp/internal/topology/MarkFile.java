package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.engine.internal.shard.StartingShard;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Marks a shard's local copy as stale, with an empty file in its task's directory. The mark
 * outlasts a crash, and goes when Streams wipes that directory.
 */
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
