package dev.sheaf.proof.sim;

import java.util.ArrayDeque;

/** Follows {@code sheaf_slots_needed} as an autoscaler does: late, and with slow starts. */
final class Scaler {
  static final int SLOTS_EACH = 4;
  private static final long LOOK_EVERY_MS = 15_000;
  private static final long START_MS = 30_000;

  /** The most workers so far. */
  int peak;

  private final Trial trial;
  private final ArrayDeque<SimulatedWorker> workers = new ArrayDeque<>();
  private int starting;

  Scaler(Trial trial) {
    this.trial = trial;
    look();
  }

  int size() {
    return workers.size() + starting;
  }

  private void look() {
    long wanted = (trial.cluster.slotsNeeded(Trial.QUEUE) + SLOTS_EACH - 1) / SLOTS_EACH;
    while (size() < wanted) {
      starting++;
      trial.time.after(
          START_MS,
          () -> {
            starting--;
            workers.add(trial.addWorker(SLOTS_EACH));
          });
    }
    while (size() > wanted && !workers.isEmpty()) {
      workers.removeLast().drain();
    }
    peak = Math.max(peak, size());
    trial.time.after(LOOK_EVERY_MS, this::look);
  }
}
