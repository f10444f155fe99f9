package dev.sheaf.streamapp.internal.topics;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.kafka.KafkaClients;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeClusterResult;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;

/**
 * Finds broker settings that ask for more brokers than are up. Kafka then cannot make its topics
 * for offsets and transactions, and its clients wait for them without a word.
 */
public final class SmallCluster {
  private SmallCluster() {}

  /** Only warnings: a broker may be down for a moment, with those topics long since made. */
  public static List<String> obstacles(KafkaClients kafka, Admin admin) {
    DescribeClusterResult cluster =
        admin.describeCluster(new DescribeClusterOptions().includeAuthorizedOperations(true));
    Collection<Node> brokers = kafka.await(cluster.nodes());
    Set<AclOperation> rights = kafka.await(cluster.authorizedOperations());
    // The service needs no right on the cluster, and so may be unable to look.
    if (brokers.isEmpty()
        || brokers.size() >= TopicPlan.REPLICAS
        || rights == null
        || !rights.contains(AclOperation.DESCRIBE_CONFIGS)) {
      return List.of();
    }
    ConfigResource broker =
        new ConfigResource(ConfigResource.Type.BROKER, brokers.iterator().next().idString());
    Config config;
    try {
      config =
          requireNonNull(kafka.await(admin.describeConfigs(List.of(broker)).all()).get(broker));
    } catch (SheafException e) {
      return List.of("cannot check the brokers' settings: " + e.getMessage());
    }
    return Stream.of(
            "offsets.topic.replication.factor",
            "transaction.state.log.replication.factor",
            "transaction.state.log.min.isr")
        .map(config::get)
        .filter(Objects::nonNull)
        .filter(entry -> entry.value() != null && Integer.parseInt(entry.value()) > brokers.size())
        .map(
            entry ->
                "the brokers' %s is %s, with %d up; on a new cluster Sheaf waits until you lower it or add brokers"
                    .formatted(entry.name(), entry.value(), brokers.size()))
        .toList();
  }
}
