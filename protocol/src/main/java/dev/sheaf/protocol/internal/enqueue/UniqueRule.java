package dev.sheaf.protocol.internal.enqueue;

import dev.sheaf.protocol.internal.json.Json;
import java.util.Locale;

/** A key that one job holds at a time, and for how long. */
public record UniqueRule(String key, Scope scope) {
  /** The ordinals are part of format version 1. */
  public enum Scope {
    QUEUED,
    ACTIVE,
    EXISTS;

    /** Reads {@code unique_while}. */
    public static Scope of(Fields fields) {
      String label = fields.text("unique_while");
      for (Scope scope : values()) {
        if (label == null || scope.label().equals(label)) {
          return scope;
        }
      }
      throw fields.refuse(
          "unique_while",
          "must be queued, active or exists, not " + Json.quote(String.valueOf(label)));
    }

    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
