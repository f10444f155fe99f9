package dev.sheaf.bench.internal.rig;

import dev.sheaf.cli.internal.broker.EmbeddedBroker;
import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.streamapp.internal.topics.TopicPlan;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Node;

/** One embedded broker, and a directory that is deleted with it. */
public final class Rig implements AutoCloseable {
  /** Of every contender's topics. */
  public static final int PARTITIONS = TopicPlan.DEFAULT_SHARDS;

  private final Path root;
  private final Path directory;
  private final EmbeddedBroker broker;
  private final Admin admin;
  private int namespaces;

  /** {@code root} is that of the checkout. */
  public Rig(Path root) throws IOException {
    this.root = root;
    directory = Files.createTempDirectory("sheaf-bench");
    broker =
        EmbeddedBroker.start(
            directory.resolve("kafka"),
            0,
            Map.of("log.segment.delete.delay.ms", "0", "log.initial.task.delay.ms", "0"));
    admin = new KafkaClients(Connection.to(broker.bootstrapServers())).admin();
  }

  public Path root() {
    return root;
  }

  public Path newDirectory() throws IOException {
    return Files.createTempDirectory(directory, "run");
  }

  public KafkaClients newNamespace() {
    return new KafkaClients(
        Connection.to(broker.bootstrapServers()).namespace("run" + namespaces++));
  }

  /** Returns once the broker knows the topic, which is later than the controller does. */
  public void createTopic(KafkaClients kafka, String name) {
    kafka.await(admin.createTopics(List.of(new NewTopic(name, PARTITIONS, (short) 1))).all());
    Waiting.until(
        "the broker has " + name, () -> kafka.await(admin.listTopics().names()).contains(name));
  }

  /** The size on disk of each topic of a namespace, by the last word of its name. */
  public Map<String, Long> bytesByTopic(KafkaClients kafka) {
    List<Integer> brokers =
        kafka.await(admin.describeCluster().nodes()).stream().map(Node::id).toList();
    return kafka.await(admin.describeLogDirs(brokers).allDescriptions()).values().stream()
        .flatMap(disks -> disks.values().stream())
        .flatMap(disk -> disk.replicaInfos().entrySet().stream())
        .filter(
            replica -> replica.getKey().topic().startsWith(kafka.connection().namespace() + "."))
        .collect(
            Collectors.groupingBy(
                replica -> replica.getKey().topic().replaceAll(".*[.-]", ""),
                TreeMap::new,
                Collectors.summingLong(replica -> replica.getValue().size())));
  }

  /** Deletes every topic, so that no run pays for the upkeep of an earlier one's. */
  public void clear() throws ExecutionException, InterruptedException {
    admin.deleteTopics(admin.listTopics().names().get()).all().get();
  }

  public static void deleteTree(Path top) throws IOException {
    try (Stream<Path> paths = Files.walk(top)) {
      paths.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
    }
  }

  @Override
  public void close() throws IOException {
    admin.close(Duration.ZERO);
    broker.close();
    deleteTree(directory);
  }
}
