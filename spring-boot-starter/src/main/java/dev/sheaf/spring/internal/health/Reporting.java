package dev.sheaf.spring.internal.health;

import java.util.Map;

/** A part of the starter that runs in the background, and says how it is doing. */
public interface Reporting {
  /** Named as Actuator's statuses are, from the best to the worst. */
  enum State {
    UP,
    UNKNOWN,
    DOWN
  }

  /** The details of different parts have different names. */
  record Report(State state, Map<String, Object> details) {}

  /** Never blocks. */
  Report report();
}
