package dev.sheaf.worker.internal.work;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/**
 * Kafka's cooperative sticky assignor, under the same name, so that it shares a group with it. That
 * one throws if a member owns a partition that is not there, as when a pool's topic is made anew.
 */
public final class MailboxAssignor extends CooperativeStickyAssignor {
  @Override
  public Map<String, List<TopicPartition>> assignPartitions(
      Map<String, List<PartitionInfo>> partitions, Map<String, Subscription> members) {
    Set<TopicPartition> existing =
        partitions.values().stream()
            .flatMap(List::stream)
            .map(each -> new TopicPartition(each.topic(), each.partition()))
            .collect(Collectors.toSet());
    Map<String, Subscription> current = new HashMap<>(members);
    current.replaceAll((id, member) -> owningOnly(existing, member));
    return super.assignPartitions(partitions, current);
  }

  private static Subscription owningOnly(Set<TopicPartition> existing, Subscription member) {
    List<TopicPartition> owned =
        member.ownedPartitions().stream().filter(existing::contains).toList();
    Subscription copy =
        new Subscription(
            member.topics(),
            member.userData(),
            owned,
            member.generationId().orElse(-1),
            member.rackId());
    copy.setGroupInstanceId(member.groupInstanceId());
    return copy;
  }
}
