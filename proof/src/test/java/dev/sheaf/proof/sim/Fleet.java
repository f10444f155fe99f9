package dev.sheaf.proof.sim;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Keeps a number of workers alive, as a supervisor would. The first one serves every queue. */
final class Fleet {
  private static final Duration TIMEOUT = Duration.ofSeconds(20);
  private static final long RESTART_MS = 1_500;

  private final SimulatedCluster cluster;
  private final SimulatedHandler handler;
  private final List<SimulatedWorker> workers = new ArrayList<>();

  Fleet(SimulatedCluster cluster, int size, SimulatedHandler handler) {
    this.cluster = cluster;
    this.handler = handler;
    for (int i = 0; i < size; i++) {
      workers.add(start(i));
    }
    supervise();
  }

  SimulatedWorker any() {
    return cluster.time.pick(workers);
  }

  private void supervise() {
    for (int i = 0; i < workers.size(); i++) {
      if (!workers.get(i).isAlive()) {
        workers.set(i, start(i));
      }
    }
    cluster.time.after(RESTART_MS, this::supervise);
  }

  private SimulatedWorker start(int place) {
    Timeline time = cluster.time;
    List<String> queues =
        place == 0 || time.chance(0.5) ? List.of() : List.of(time.pick(Workload.QUEUES));
    SimulatedWorker worker =
        new SimulatedWorker(cluster, queues, time.between(place == 0 ? 2 : 1, 6), TIMEOUT, handler);
    worker.finishesByCommand = time.chance(0.2);
    return worker;
  }
}
