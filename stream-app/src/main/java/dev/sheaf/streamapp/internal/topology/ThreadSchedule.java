package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.streamapp.internal.valve.Laps;
import dev.sheaf.streamapp.internal.valve.Valve;
import java.util.LinkedHashSet;
import java.util.Set;

/** What the tasks of one stream thread share: its time, and its transaction. */
final class ThreadSchedule implements Laps {
  private static final ThreadLocal<ThreadSchedule> OF_THREAD =
      ThreadLocal.withInitial(ThreadSchedule::new);

  /** The valve aims at far shorter laps. This ends one whose records cost more than it expected. */
  private static final long LONGEST_LAP_NANOS = 100_000_000;

  final Valve valve = Valve.ofThisThread();
  final CommitPace pace = new CommitPace();
  final Turns turns = new Turns();
  final TickTurns ticks = new TickTurns();
  final Set<CommitHook> hooks = new LinkedHashSet<>();

  private boolean polled;
  private long lapBegan;

  private ThreadSchedule() {
    pace.add(valve::hasLeftOver);
  }

  static ThreadSchedule ofThisThread() {
    return OF_THREAD.get();
  }

  @Override
  public boolean end() {
    turns.endRound();
    return pace.hasRecordsAtHand() || ticks.hasBacklog();
  }

  @Override
  public void begin() {
    polled = true;
    lapBegan = System.nanoTime();
    ticks.beginLap();
  }

  void checkValve() {
    if (!polled) {
      throw TaskGate.otherStreams("it does not read through Sheaf's consumer", null);
    }
  }

  /** Returns whether the lap is too long. Streams then finds no record to process, and polls. */
  boolean endLapIfLong() {
    boolean isLong = System.nanoTime() - lapBegan > LONGEST_LAP_NANOS;
    if (isLong) {
      turns.shutAll();
    }
    return isLong;
  }
}
