package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.client.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.kafka.common.utils.Utils;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;
import org.slf4j.LoggerFactory;

/**
 * Loads RocksDB's native library, and removes the unpacked file at once. RocksDB would remove it
 * only on a clean exit, so each crash would leave 15 MB behind.
 */
public final class RocksLibrary {
  /** RocksDB's own setting for where to unpack. */
  private static final String VARIABLE = "ROCKSDB_SHAREDLIB_DIR";

  private static boolean loaded;

  private RocksLibrary() {}

  /** Must come before any other use of RocksDB. Throws {@link SheafException} with the cause. */
  public static synchronized void load() {
    if (loaded) {
      return;
    }
    String chosen = Objects.requireNonNullElse(System.getenv(VARIABLE), "");
    Path parent = Path.of(chosen.isEmpty() ? System.getProperty("java.io.tmpdir") : chosen);
    try {
      Path directory = Files.createTempDirectory(parent, "sheaf-rocksdb-");
      try {
        NativeLibraryLoader.getInstance().loadLibrary(directory.toString());
      } finally {
        remove(directory);
      }
    } catch (IOException | UnsatisfiedLinkError e) {
      throw new SheafException(
          ("cannot load RocksDB's library through the temporary directory %s (%s: %s); it must"
                  + " exist, have 20 MB free and allow programs to run; name another with %s")
              .formatted(
                  parent,
                  e.getClass().getSimpleName(),
                  e.getMessage(),
                  chosen.isEmpty() ? "-Djava.io.tmpdir=DIR in SHEAF_JAVA_OPTS" : VARIABLE),
          e);
    }
    RocksDB.loadLibrary();
    loaded = true;
  }

  private static void remove(Path directory) {
    try {
      Utils.delete(directory.toFile());
    } catch (IOException e) {
      // Windows keeps a library that is loaded.
      LoggerFactory.getLogger(RocksLibrary.class).info("Could not remove {}", directory, e);
    }
  }
}
