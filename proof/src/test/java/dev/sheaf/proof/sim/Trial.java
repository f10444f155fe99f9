package dev.sheaf.proof.sim;

import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.worker.internal.slots.HeldJob;
import dev.sheaf.worker.internal.slots.WorkerSettings;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;

/** A cluster with no faults and one queue, which measures how well its workers are fed. */
final class Trial {
  static final String QUEUE = "default";

  final Timeline time = new Timeline(1);
  final SimulatedCluster cluster;
  long started;

  /** Jobs that started after the time that their payload names. */
  long late;

  private final long jobMs;
  private long measureFrom;
  private long measureTo;
  private long busyMs;

  /** Jobs take from half to one and a half times {@code jobMs}. */
  Trial(long hopMs, long jobMs) {
    this.cluster =
        new SimulatedCluster(time, new SimulatedCluster.Shape(8, 2, hopMs, 32 << 20), Bug.NONE);
    this.jobMs = jobMs;
  }

  SimulatedWorker addWorker(int slots) {
    return new SimulatedWorker(
        cluster, List.of(), slots, WorkerSettings.DEFAULT_TIMEOUT, this::run);
  }

  /**
   * Jobs that the service is told to start within {@code toldMs}, and should within {@code
   * wishedMs}.
   */
  void enqueue(int jobs, long toldMs, long wishedMs) {
    String enqueue =
        "{\"type\":\"t\",\"max_latency\":\""
            + toldMs
            + "ms\",\"payload\":{\"due\":"
            + (time.now() + wishedMs)
            + "}}";
    for (int left = jobs; left > 0; left -= Limits.ENQUEUES_IN_RECORD) {
      produce(
          "["
              + String.join(
                  ",", Collections.nCopies(Math.min(left, Limits.ENQUEUES_IN_RECORD), enqueue))
              + "]");
    }
  }

  /** Full batches that all have one key, and so one shard. */
  void enqueueOnOneKey(int batches) {
    String items = String.join(",", Collections.nCopies(2 * 100, "0"));
    for (int left = batches; left > 0; left -= 100) {
      produce("{\"type\":\"t\",\"batch\":{\"limit\":2},\"payload\":[" + items + "]}");
    }
  }

  /** Runs on, and returns the slot time that handlers used after {@code warmUpMs}. */
  long measureBusyMs(long warmUpMs, long millis) {
    measureFrom = time.now() + warmUpMs;
    measureTo = measureFrom + millis;
    time.runFor(warmUpMs + millis);
    return busyMs;
  }

  private void produce(String record) {
    cluster.broker.produce(
        cluster.topics.enqueue(),
        time.between(0, SimulatedCluster.ENQUEUE_PARTITIONS - 1),
        record.getBytes(StandardCharsets.UTF_8));
  }

  private SimulatedHandler.Run run(SimulatedWorker worker, HeldJob held) {
    long now = time.now();
    long millis = jobMs + time.between(-jobMs / 2, jobMs / 2);
    started++;
    late += now > Json.read(held.job().payload()).path("due").asLong(Long.MAX_VALUE) ? 1 : 0;
    busyMs += Math.max(0, Math.min(measureTo, now + millis) - Math.max(measureFrom, now));
    return new SimulatedHandler.Run(millis, Outcome.done(), false);
  }
}
