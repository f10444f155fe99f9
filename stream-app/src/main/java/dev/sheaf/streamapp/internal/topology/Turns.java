package dev.sheaf.streamapp.internal.topology;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one stream thread's work between two chances to commit far below the transaction timeout.
 *
 * <p>Streams works in rounds: it gives each task a turn of many records, then runs the ticks, and
 * only then may commit. While records are cheap it raises their number in a turn, so costly ones
 * that follow would outlast the transaction, and do so again on every replay. This ends turns and
 * rounds by time. Tasks that a round did not reach come first in the next.
 */
final class Turns {

  private static final long TURN_MS = 50;
  private static final long ROUND_MS = 100;

  /** Whether Streams gives a task any more records. */
  interface Gate {
    void setShut(boolean shut);
  }

  private final Set<Gate> gates = new HashSet<>();
  private final Set<Gate> shut = new HashSet<>();

  /** The tasks that have had a turn since the last round that reached them all. */
  private final Set<Gate> served = new HashSet<>();

  private @Nullable Gate current;
  private long turnBegan;
  private long roundBegan;
  private boolean reachedAnother;
  private boolean cutShort;

  void add(Gate gate) {
    gates.add(gate);
  }

  void remove(Gate gate) {
    endRound();
    gates.remove(gate);
    served.remove(gate);
  }

  /** To be called after each record, with the times before and after it. */
  void processed(Gate gate, long began, long now) {
    if (current == null) {
      roundBegan = began;
      served.forEach(this::shut);
    }
    if (!gate.equals(current)) {
      current = gate;
      turnBegan = began;
      reachedAnother |= served.add(gate);
    }
    if (Math.abs(now - turnBegan) >= TURN_MS) {
      shut(gate);
    }
    if (reachedAnother && Math.abs(now - roundBegan) >= ROUND_MS) {
      cutShort = true;
      shutAll();
    }
  }

  /** To be called at each tick and before each commit. */
  void endRound() {
    shut.forEach(gate -> gate.setShut(false));
    shut.clear();
    if (current == null) {
      return;
    }
    if (!cutShort) {
      served.clear();
    }
    current = null;
    reachedAnother = false;
    cutShort = false;
  }

  /** No task gets a record until the round is ended. */
  void shutAll() {
    gates.forEach(this::shut);
  }

  private void shut(Gate gate) {
    if (shut.add(gate)) {
      gate.setShut(true);
    }
  }
}
