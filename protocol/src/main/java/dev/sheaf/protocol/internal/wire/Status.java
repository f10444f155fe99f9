package dev.sheaf.protocol.internal.wire;

import java.util.Locale;

/**
 * Where a job is in its life. The client's public {@code JobStatus} has the same names, and says
 * what each means. The ordinals are part of format version 1.
 */
public enum Status {
  SCHEDULED,
  READY,
  IN_FLIGHT,
  COMPLETED,
  DEAD;

  /** The name in JSON and in metrics, such as {@code in_flight}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
