package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.engine.internal.stage.InfrastructureException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.streams.errors.StreamsException;

/** Hands Streams a failure of the disk or the broker in a form that aborts the transaction. */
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

  /** Streams would blame a timeout on one task, and commit the others with its partial writes. */
  private static RuntimeException forStreams(RuntimeException failure) {
    return failure instanceof TimeoutException
        ? new StreamsException("Kafka did not take a task's records in time", failure)
        : failure;
  }
}
