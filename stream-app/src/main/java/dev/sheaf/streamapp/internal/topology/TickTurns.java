package dev.sheaf.streamapp.internal.topology;

import java.util.LinkedHashSet;
import java.util.Set;

/**
 * Keeps timers from holding up a thread's records. Most ticks have nothing to do, and always run.
 * Tasks whose ticks are costly, as when a million jobs come due at once, tick in rotation, and get
 * about 10 ms together between two polls.
 */
final class TickTurns {
  private static final long COSTLY_NANOS = 1_000_000;
  private static final long LAP_NANOS = 10_000_000;

  /** The tasks whose last tick was costly, in the order of their next turns. */
  private final Set<Object> costly = new LinkedHashSet<>();

  private long spentInLap;

  void beginLap() {
    spentInLap = 0;
  }

  boolean allows(Object task) {
    return !costly.contains(task)
        || (spentInLap < LAP_NANOS && costly.iterator().next().equals(task));
  }

  void ticked(Object task, long nanos) {
    costly.remove(task);
    if (nanos >= COSTLY_NANOS) {
      costly.add(task);
      spentInLap += nanos;
    }
  }

  void remove(Object task) {
    costly.remove(task);
  }

  boolean hasBacklog() {
    return !costly.isEmpty();
  }
}
