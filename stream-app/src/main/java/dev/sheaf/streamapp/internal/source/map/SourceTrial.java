package dev.sheaf.streamapp.internal.source.map;

import dev.sheaf.client.SheafException;
import dev.sheaf.client.internal.config.ConfigLog;
import dev.sheaf.client.internal.config.ConfigStore;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.TopicTail;
import dev.sheaf.engine.internal.route.EnqueueCheck;
import dev.sheaf.engine.internal.stage.Origin;
import dev.sheaf.protocol.internal.config.ConfigEntry;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.config.SourceEntry;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.streamapp.internal.topics.TopicSetup;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Tries sources that need not have been applied on their topics' last records. It only reads, and
 * needs no service. Calls block, and throw {@link SheafException}.
 */
public final class SourceTrial implements AutoCloseable {
  private final KafkaClients kafka;
  private final RegistryDecoder registry;
  private final Admin admin;

  public SourceTrial(KafkaClients kafka, RegistryDecoder registry) {
    this.kafka = kafka;
    this.registry = registry;
    admin = kafka.patientAdmin();
  }

  /** The namespace's configuration, if it has one, as it would be with these entries applied. */
  public Configuration configurationWith(List<ConfigEntry> entries) {
    List<ConfigEntry> all = new ArrayList<>();
    if (describe(ConfigLog.topic(kafka.topics())) != null) {
      all.addAll(new ConfigStore(kafka).get().list());
    }
    // Of two entries with one name, the later counts.
    all.addAll(entries);
    return Configuration.of(all);
  }

  /** Oldest first. It heeds neither {@code start} nor {@code paused}. */
  public List<TriedRecord> run(SourceEntry source, Configuration configuration, int limit) {
    try {
      source.checkTopic(kafka.topics());
      TopicDescription topic = describe(source.topic());
      if (topic == null) {
        throw new SheafException("topic " + source.topic() + " does not exist");
      }
      RecordMapper mapper = new RecordMapper(source, registry);
      EnqueueCheck router = new EnqueueCheck(configuration);
      List<ConsumerRecord<byte[], byte[]>> newestFirst =
          TopicTail.read(kafka, topic.name(), topic.partitions().size(), limit, List.of())
              .records();
      List<TriedRecord> tried = new ArrayList<>();
      for (int i = newestFirst.size() - 1; i >= 0; i--) {
        tried.add(tryOne(source, newestFirst.get(i), mapper, router));
      }
      return tried;
    } catch (Refusal | RegistryFailure e) {
      throw new SheafException(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }

  private static TriedRecord tryOne(
      SourceEntry source,
      ConsumerRecord<byte[], byte[]> record,
      RecordMapper mapper,
      EnqueueCheck router)
      throws RegistryFailure {
    List<byte[]> accepted = new ArrayList<>();
    List<TriedRecord.Fault> faults = new ArrayList<>();
    try {
      for (byte[] enqueue : mapper.map(record)) {
        try {
          router.check(enqueue, System.currentTimeMillis());
          accepted.add(enqueue);
        } catch (Refusal refusal) {
          faults.add(new TriedRecord.Fault(refusal, enqueue));
        }
      }
    } catch (Refusal refusal) {
      faults.add(
          new TriedRecord.Fault(refusal, Objects.requireNonNullElse(record.value(), new byte[0])));
    }
    return new TriedRecord(
        new Origin(source.name(), record.topic(), record.partition(), record.offset()),
        accepted,
        faults);
  }

  private @Nullable TopicDescription describe(String topic) {
    return new TopicSetup(kafka, admin).describe(List.of(topic)).get(topic);
  }
}
