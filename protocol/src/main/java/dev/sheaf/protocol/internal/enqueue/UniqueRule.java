package dev.sheaf.protocol.internal.enqueue;

import java.util.Locale;

/** A key that one job holds at a time, and for how long. */
public record UniqueRule(String key, Scope scope) {
  /** The ordinals are part of format version 1. */
  public enum Scope {
    QUEUED,
    ACTIVE,
    EXISTS;

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
