package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.engine.internal.stage.InfrastructureException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.errors.StreamsException;

/** Rethrows a failure of the disk or the broker in a form that makes Streams abort. */
final class StageFailures {
  private StageFailures() {}

  static void translate(Runnable step) {
    try {
      step.run();
    } catch (InfrastructureException e) {
      // Streams knows some of its own exceptions by their type, such as that of a fenced producer.
      throw forStreams(e.getCause());
    } catch (TimeoutException e) {
      throw forStreams(e);
    }
  }

  /**
   * Hides a timeout's type. Streams would take it for one task's passing trouble, and commit the
   * thread's transaction with that task's partial writes in it.
   */
  private static RuntimeException forStreams(RuntimeException failure) {
    return failure instanceof TimeoutException
        ? new StreamsException("Kafka did not take a task's records in time", failure)
        : failure;
  }
}
