package dev.sheaf.streamapp.internal.service;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.engine.internal.shard.state.ShardCountException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ApplicationRecoverableException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.OutOfOrderSequenceException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.errors.UnsupportedVersionException;

/**
 * Decides whether a new stream thread can replace one that died, or else why the instance stops.
 */
final class StreamFailures {
  /** Kafka was away or gave up on a transaction. Replaying it is safe, and may well succeed. */
  private static final List<Class<? extends KafkaException>> PASSING =
      List.of(
          RetriableException.class,
          ApplicationRecoverableException.class,
          TransactionAbortableException.class,
          InvalidTxnStateException.class,
          OutOfOrderSequenceException.class);

  /**
   * A broker that wakes from a pause can fail a commit with an unknown error, which the producer
   * gives no type. A new producer has Kafka settle that transaction before anything is replayed.
   */
  private static final String COMMIT_FAILED = "Unhandled error in EndTxnResponse";

  private StreamFailures() {}

  static boolean isPassing(Throwable failure) {
    return causes(failure)
        .anyMatch(
            cause ->
                PASSING.stream().anyMatch(type -> type.isInstance(cause))
                    || (cause instanceof KafkaException
                        && String.valueOf(cause.getMessage()).startsWith(COMMIT_FAILED)));
  }

  static SheafException explain(Throwable failure, KafkaClients kafka) {
    if (causes(failure)
        .anyMatch(
            cause ->
                cause instanceof AuthorizationException
                    || cause instanceof AuthenticationException
                    || cause instanceof UnsupportedVersionException)) {
      return kafka.explain(failure);
    }
    Throwable root = causes(failure).reduce(failure, (outer, inner) -> inner);
    // Streams' own message advises its reset tool, which deletes the changelog and so every job.
    if (String.valueOf(root.getMessage()).contains("has invalid partitions")) {
      return new SheafException(
          "the service has stopped: a topic of the shards has changed its number of partitions;"
              + " sheaf topics check says what to do",
          failure);
    }
    boolean explained =
        root instanceof NewerFormatException
            || root instanceof ShardCountException
            || root instanceof SheafException;
    return new SheafException(
        "the service has stopped: "
            + String.valueOf(explained ? root.getMessage() : root).replaceAll("\\s+", " "),
        failure);
  }

  static Stream<Throwable> causes(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).limit(20);
  }
}
