package dev.sheaf.worker.internal.work;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

class MailboxAssignorTest {
  private static final String TOPIC = "t";

  @Test
  void membersThatOwnVanishedMailboxesShareThoseThatExist() {
    int kafkasOwnFailures = 0;
    for (int count = 1; count <= 8; count++) {
      for (int owners = 0; owners < 256; owners++) {
        Map<String, List<PartitionInfo>> partitions =
            Map.of(
                TOPIC,
                IntStream.range(0, count)
                    .mapToObj(n -> new PartitionInfo(TOPIC, n, null, new Node[0], new Node[0]))
                    .toList());
        Map<String, Subscription> members = Map.of("a", owning(owners), "b", owning(~owners));

        assertThat(
                new MailboxAssignor()
                    .assignPartitions(partitions, members).values().stream()
                        .flatMap(List::stream)
                        .map(TopicPartition::partition))
            .doesNotHaveDuplicates()
            .isSubsetOf(IntStream.range(0, count).boxed().toList());
        kafkasOwnFailures +=
            catchThrowable(
                        () -> new CooperativeStickyAssignor().assignPartitions(partitions, members))
                    != null
                ? 1
                : 0;
      }
    }
    assertThat(kafkasOwnFailures).as("once Kafka's never fails, this class can go").isPositive();
  }

  /** Of eight mailboxes, those whose bits are set. */
  private static Subscription owning(int bits) {
    List<TopicPartition> owned =
        IntStream.range(0, 8)
            .filter(n -> (bits >> n & 1) == 1)
            .mapToObj(n -> new TopicPartition(TOPIC, n))
            .toList();
    return new Subscription(List.of(TOPIC), null, owned, 1, Optional.empty());
  }
}
