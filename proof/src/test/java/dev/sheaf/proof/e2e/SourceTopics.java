package dev.sheaf.proof.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.streamapp.internal.source.SourceListing;
import dev.sheaf.streamapp.internal.source.SourceStatus;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TopicExistsException;

/** Makes and fills topics for sources, and changes the sources, as their users would. */
public final class SourceTopics implements AutoCloseable {
  private final KafkaClients kafka;
  private final Admin admin;
  private Producer<byte[], byte[]> producer;

  public SourceTopics(KafkaClients kafka) {
    this.kafka = kafka;
    admin = kafka.patientAdmin();
    producer = kafka.producer(Sheaf.PATIENCE);
  }

  public void create(String topic, int partitions) {
    // A topic that was just deleted may still be there.
    Sheaf.eventually()
        .ignoreExceptionsMatching(e -> e.getCause() instanceof TopicExistsException)
        .untilAsserted(
            () ->
                kafka.await(
                    admin
                        .createTopics(
                            List.of(new NewTopic(topic, Optional.of(partitions), Optional.empty())))
                        .all()));
    awaitPartitions(topic, partitions);
  }

  public void grow(String topic, int partitions) {
    kafka.await(admin.createPartitions(Map.of(topic, NewPartitions.increaseTo(partitions))).all());
    awaitPartitions(topic, partitions);
  }

  public void delete(String topic) {
    kafka.await(admin.deleteTopics(List.of(topic)).all());
  }

  /** Does what retention would. */
  public void expire(String topic, int partition, long before) {
    kafka.await(
        admin
            .deleteRecords(
                Map.of(new TopicPartition(topic, partition), RecordsToDelete.beforeOffset(before)))
            .all());
  }

  /** Returns once Kafka has them all. */
  public void send(List<ProducerRecord<byte[], byte[]>> records) {
    records.stream().map(producer::send).toList().forEach(kafka::await);
  }

  public void send(String topic, int partition, Object... values) {
    send(Stream.of(values).map(value -> record(topic, partition, null, value)).toList());
  }

  public static ProducerRecord<byte[], byte[]> record(
      String topic, Integer partition, String key, Object value) {
    return new ProducerRecord<>(topic, partition, bytes(key), bytes(value));
  }

  /** The entry is YAML on one line, without its braces. */
  public void apply(String source, String entry) {
    byte[] text = ("{" + entry + "}").getBytes(UTF_8);
    new ConfigStore(kafka)
        .apply(
            List.of(ConfigDocument.parseEntry("sources", source, text)),
            Set.of(ConfigStore.Mode.STARTING));
  }

  public void remove(String source) {
    new ConfigStore(kafka).delete("sources", source, Set.of(ConfigStore.Mode.STARTING));
  }

  /** Those that Kafka keeps for the source. */
  List<String> transactionalIds(String source) {
    return kafka.await(admin.listTransactions().all()).stream()
        .map(TransactionListing::transactionalId)
        .filter(id -> id.startsWith(kafka.topics().sourceGroup(source) + "."))
        .toList();
  }

  public SourceStatus status(String source) {
    return SourceListing.read(kafka).stream()
        .filter(each -> each.name().equals(source))
        .findAny()
        .orElseThrow();
  }

  public SourceStatus await(String source, Predicate<SourceStatus> wanted) {
    return Sheaf.eventually()
        .pollInterval(Duration.ofMillis(250))
        .ignoreException(UnavailableException.class)
        .until(() -> status(source), wanted);
  }

  public void awaitCaughtUp(String source) {
    await(
        source,
        status ->
            status.state() == SourceStatus.State.RUNNING && Long.valueOf(0).equals(status.lag()));
  }

  @Override
  public void close() {
    producer.close(Duration.ZERO);
    admin.close(Duration.ZERO);
  }

  /** The producer is made anew, since it remembers a topic as it was. */
  private void awaitPartitions(String topic, int partitions) {
    Sheaf.eventually()
        .ignoreException(SheafException.class)
        .until(() -> kafka.partitions(topic) == partitions);
    producer.close(Duration.ZERO);
    producer = kafka.producer(Sheaf.PATIENCE);
  }

  private static byte[] bytes(Object value) {
    return value == null || value instanceof byte[]
        ? (byte[]) value
        : value.toString().getBytes(UTF_8);
  }
}
