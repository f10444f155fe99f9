package dev.sheaf.streamapp.internal.service;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sheaf.client.SheafException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.rocksdb.RocksDBException;

/** An instance's state directory: checks that it can be written, and explains its failures. */
record StateDisk(Path root) {
  private static final int TRIAL_BYTES = 1 << 20;

  /** Makes the directory and tries a write. Throws {@link SheafException} with the cause. */
  void check() {
    try {
      Path trial = Files.createDirectories(root).resolve("trial-" + UUID.randomUUID());
      Files.write(trial, new byte[TRIAL_BYTES], CREATE_NEW, WRITE, DELETE_ON_CLOSE);
    } catch (IOException e) {
      throw unusable(e, e);
    }
  }

  /** Makes a directory in it. Throws {@link SheafException} with the cause. */
  Path directory(String name) {
    try {
      return Files.createDirectories(root.resolve(name));
    } catch (IOException e) {
      throw unusable(e, e);
    }
  }

  /** Empty unless the failure came from this directory or its disk. */
  Optional<SheafException> explain(Throwable failure) {
    if (String.valueOf(failure.getMessage()).contains("Unable to initialize state")) {
      return Optional.of(
          new SheafException(
              "state directory "
                  + root
                  + " is in use by another instance; give each its own --state-dir",
              failure));
    }
    List<Throwable> causes = StreamFailures.causes(failure).toList();
    Throwable first = causes.get(causes.size() - 1);
    // Streams also wraps what is no fault of the disk, such as an error of Kafka's, in this type.
    boolean inStore = causes.stream().anyMatch(ProcessorStateException.class::isInstance);
    boolean ofDisk =
        first instanceof RocksDBException
            || (inStore && first instanceof IOException)
            || (first instanceof ProcessorStateException
                && String.valueOf(first.getMessage()).contains(root.toString()));
    return ofDisk ? Optional.of(unusable(first, failure)) : Optional.empty();
  }

  private SheafException unusable(Throwable first, Throwable failure) {
    // The message of such an exception is often only the file's name.
    String kind =
        first instanceof FileSystemException ? first.getClass().getSimpleName() + " " : "";
    String detail = kind + String.valueOf(first.getMessage()).replaceAll("\\s+", " ");
    return new SheafException(
        detail.contains("No space left on device")
            ? "the disk of state directory " + root + " is full; make room, or grow it"
            : "cannot use state directory " + root + ": " + detail,
        failure);
  }
}
