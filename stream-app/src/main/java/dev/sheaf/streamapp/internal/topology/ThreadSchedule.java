package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.streamapp.internal.valve.Laps;
import dev.sheaf.streamapp.internal.valve.Valve;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Holds what the tasks of one stream thread share, since they have one transaction and take turns
 * on the thread: which records, turns and ticks come next, and when to commit.
 */
final class ThreadSchedule implements Laps {
  private static final ThreadLocal<ThreadSchedule> OF_THREAD =
      ThreadLocal.withInitial(ThreadSchedule::new);

  /** A safety limit, for records that cost more than the valve expected when it let them in. */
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

  /** Throws unless this thread has polled through the valve, which precedes any task. */
  void checkValve() {
    if (!polled) {
      throw TaskGate.otherStreams("it does not read through Sheaf's consumer", null);
    }
  }

  /** Returns whether the lap is too long. If so it shuts all tasks, which makes Streams poll. */
  boolean endLapIfLong() {
    boolean isLong = System.nanoTime() - lapBegan > LONGEST_LAP_NANOS;
    if (isLong) {
      turns.shutAll();
    }
    return isLong;
  }
}
