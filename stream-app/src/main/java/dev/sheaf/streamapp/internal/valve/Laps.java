package dev.sheaf.streamapp.internal.valve;

/** What must know of a stream thread's polls. A lap is its work between two of them. */
public interface Laps {
  /** Called before each poll. Returns whether the thread has work that needs no new record. */
  boolean end();

  /** Called when a poll returns. */
  void begin();
}
