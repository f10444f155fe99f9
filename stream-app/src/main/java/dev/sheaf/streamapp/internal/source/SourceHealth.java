package dev.sheaf.streamapp.internal.source;

import dev.sheaf.protocol.internal.json.Utf8;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether one source works on this instance. It logs each change once. Any thread may read it. */
final class SourceHealth {
  private static final Logger LOG = LoggerFactory.getLogger(SourceHealth.class);
  private static final int ERROR_BYTES = 2_000;

  private final String name;
  private volatile @Nullable String error;

  SourceHealth(String name) {
    this.name = name;
  }

  void fails(String cause) {
    String shown = Utf8.shorten(cause, ERROR_BYTES);
    if (!shown.equals(error)) {
      LOG.warn("Source {} is stopped, and tries again: {}", name, shown);
      error = shown;
    }
  }

  void works() {
    if (error != null) {
      LOG.warn("Source {} runs again", name);
      error = null;
    }
  }

  @Nullable String error() {
    return error;
  }
}
