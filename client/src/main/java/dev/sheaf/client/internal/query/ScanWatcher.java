package dev.sheaf.client.internal.query;

import dev.sheaf.client.SheafException;
import dev.sheaf.protocol.internal.wire.Scanned;

/** Follows the scans of a {@link JobQueries}. It is called on the channel's threads. */
public interface ScanWatcher {
  ScanWatcher NONE = new ScanWatcher() {};

  /** A shard has done one more slice. */
  default void scanned(Scanned slice) {}

  /** Asked before a scan goes on. If it is true, the scan fails and sends nothing more. */
  default boolean isCancelled() {
    return false;
  }

  /** Throws if {@link #isCancelled}. */
  default void checkWanted() {
    if (isCancelled()) {
      throw new SheafException("the scan was cancelled");
    }
  }
}
