package dev.sheaf.bench.internal.rig;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.io.IOException;

/**
 * A contender that is running. It reads its namespace's enqueue topic, and tallies what comes out.
 */
public interface Pipeline extends AutoCloseable {
  /** Starts a pipeline, and returns once it has its partitions. */
  interface Starter<W extends Workload> {
    Pipeline start(Rig rig, KafkaClients kafka, W workload, Tally tally) throws IOException;
  }

  /** Waits until it has recorded that this many jobs are done, if it records that. */
  default void awaitAcknowledged(int jobs) {}

  @Override
  void close();
}
