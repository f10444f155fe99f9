package dev.sheaf.cli.internal.broker;

import dev.sheaf.cli.internal.console.Words;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.common.utils.Utils;

/** The directory of a broker's data, locked until it is closed so that no other broker uses it. */
final class DataDirectory implements AutoCloseable {
  // Closing any channel to a file drops this process's lock on it, so a second one is never opened.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path root;
  private final FileChannel lock;

  private DataDirectory(Path root, FileChannel lock) {
    this.root = root;
    this.lock = lock;
  }

  static DataDirectory acquire(Path directory) throws IOException {
    try {
      Files.createDirectories(directory.resolve("log"));
      Path root = directory.toRealPath();
      if (root.toString().contains(",")) {
        throw new IOException("Kafka cannot use a path with a comma in it");
      }
      if (!HELD.add(root)) {
        throw inUse();
      }
      try {
        return new DataDirectory(root, lock(root));
      } catch (IOException e) {
        HELD.remove(root);
        throw e;
      }
    } catch (IOException e) {
      String reason =
          e instanceof FileAlreadyExistsException file
              ? file.getFile() + " is not a directory"
              : Words.cause(e);
      throw new IOException(
          "cannot keep Kafka's data in " + directory.toAbsolutePath() + ": " + reason, e);
    }
  }

  private static FileChannel lock(Path root) throws IOException {
    FileChannel channel =
        FileChannel.open(
            root.resolve("broker.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    try {
      if (channel.tryLock() == null) {
        throw inUse();
      }
      if (!Files.isWritable(root.resolve("log"))) {
        throw new AccessDeniedException(root.toString());
      }
      return channel;
    } catch (IOException e) {
      channel.close();
      throw e;
    }
  }

  private static IOException inUse() {
    return new IOException("another broker is using it");
  }

  /** Kafka's own directory, in which it tolerates no other. */
  Path log() {
    return root.resolve("log");
  }

  /** The cluster that this data belongs to, unless the directory is new. */
  Optional<String> clusterId() throws IOException {
    Path meta = log().resolve("meta.properties");
    return Files.exists(meta)
        ? Optional.ofNullable(Utils.loadProps(meta.toString()).getProperty("cluster.id"))
        : Optional.empty();
  }

  @Override
  public void close() throws IOException {
    try {
      lock.close();
    } finally {
      HELD.remove(root);
    }
  }
}
