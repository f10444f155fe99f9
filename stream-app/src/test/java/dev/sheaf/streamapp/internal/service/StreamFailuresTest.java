package dev.sheaf.streamapp.internal.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.kafka.KafkaClients;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.errors.StreamsException;
import org.junit.jupiter.api.Test;

class StreamFailuresTest {
  @Test
  void commitThatTheBrokerFailedIsPassingAndAnotherUntypedErrorIsNot() {
    KafkaException cause =
        new KafkaException(
            "Unhandled error in EndTxnResponse: The server experienced an unexpected error");
    assertThat(StreamFailures.isPassing(new StreamsException(cause))).isTrue();
    assertThat(StreamFailures.isPassing(new StreamsException(new KafkaException("other"))))
        .isFalse();
  }

  /** The text is what Streams gives when a topic of the shards grows under a running service. */
  @Test
  void changedPartitionCountNeverAdvisesTheToolThatDeletesTheJobs() {
    StreamsException failure =
        new StreamsException(
            "Existing internal topic sheaf.service-shard-changelog has invalid partitions:"
                + " expected: 3; actual: 2. Use 'org.apache.kafka.tools.StreamsResetter' tool to"
                + " clean up invalid topics before processing.");

    assertThat(StreamFailures.explain(failure, new KafkaClients(Connection.to("localhost:9092"))))
        .hasMessageContaining("sheaf topics check")
        .hasMessageNotContaining("StreamsResetter");
  }
}
