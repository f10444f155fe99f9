package dev.sheaf.streamapp.internal.topology;

import dev.sheaf.client.internal.kafka.KafkaClients;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.streams.StreamsConfig;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The settings of the Streams application, in the layers that {@link UserSettings} describes. */
public final class StreamsSettings {
  /** How often each stage does what time has made due, and may ask for a commit. */
  public static final Duration TICK = Duration.ofMillis(2);

  private static final Logger LOG = LoggerFactory.getLogger(StreamsSettings.class);

  private StreamsSettings() {}

  public static Properties of(KafkaClients kafka, Path stateDir, int threads, int standbyReplicas) {
    Map<String, Object> defaults = new HashMap<>(commitDefaults());
    // Fetches are small, since the valve keeps their records on the heap until it lets them
    // through. They are brief too: a partition that one fetch leaves out has to wait for the next.
    defaults.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MAX_BYTES_CONFIG), 16 << 20);
    defaults.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG), 50);
    defaults.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_PARTITION_FETCH_BYTES_CONFIG), 262_144);

    // Few records a poll, since each may be a megabyte once it is decompressed. The valve makes up
    // for that by polling many times.
    defaults.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 128);

    defaults.put(StreamsConfig.restoreConsumerPrefix(ConsumerConfig.MAX_POLL_RECORDS_CONFIG), 128);
    // -1 lets the operating system size the socket's buffer. A busy thread reads one buffer a poll,
    // and Kafka's default is only 64 KB.
    defaults.put(StreamsConfig.mainConsumerPrefix(ConsumerConfig.RECEIVE_BUFFER_CONFIG), -1);
    defaults.put(StreamsConfig.consumerPrefix(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG), 6_000);
    defaults.put(StreamsConfig.consumerPrefix(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG), 500);
    defaults.put(StreamsConfig.consumerPrefix(ConsumerConfig.METADATA_MAX_AGE_CONFIG), 10_000);
    // Records leave while the thread works on, so that a commit has few to wait for.
    defaults.put(StreamsConfig.producerPrefix(ProducerConfig.LINGER_MS_CONFIG), 5);
    // Fewer than Kafka allows, since a record may be a page of the journal.
    defaults.put(StreamsConfig.ACCEPTABLE_RECOVERY_LAG_CONFIG, 2_000);
    defaults.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    defaults.put(StreamsConfig.TRANSACTIONAL_STATE_STORES_CONFIG, true);
    defaults.put(StreamsConfig.LOG_SUMMARY_INTERVAL_MS_CONFIG, -1);
    defaults.put(StreamsConfig.ENABLE_METRICS_PUSH_CONFIG, false);

    Map<String, Object> required = new HashMap<>();
    required.put(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG, kafka.connection().bootstrapServers());
    required.put(StreamsConfig.APPLICATION_ID_CONFIG, kafka.topics().service());
    required.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    // The classic protocol allows the short session above, and so a quick failover.
    required.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "classic");
    required.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, -1);
    required.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
    required.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, threads);
    required.put(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, standbyReplicas);
    required.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksBudget.class);
    required.put(
        StreamsConfig.mainConsumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), "earliest");

    required.put(StreamsConfig.producerPrefix(ProducerConfig.ACKS_CONFIG), "all");
    required.put(StreamsConfig.producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG), 1_048_576);
    required.put(StreamsConfig.producerPrefix(ProducerConfig.ENABLE_IDEMPOTENCE_CONFIG), true);
    required.put(
        StreamsConfig.consumerPrefix(ConsumerConfig.ISOLATION_LEVEL_CONFIG), "read_committed");
    required.put(StreamsConfig.consumerPrefix(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG), "false");
    required.put(
        StreamsConfig.consumerPrefix(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG), "false");

    Map<String, Object> users = new HashMap<>(kafka.connection().properties());
    // The connection's address was taken from this one, or chosen over it.
    users.remove(StreamsConfig.BOOTSTRAP_SERVERS_CONFIG);
    UserSettings layered = UserSettings.between(defaults, users, required);
    if (!layered.ignored().isEmpty()) {
      LOG.warn(
          "Ignoring Kafka properties that Sheaf must set itself: {}",
          String.join(", ", layered.ignored()));
    }
    Properties properties = new Properties();
    properties.putAll(layered.settings());
    return properties;
  }

  /** What decides how soon a record is committed. The stages ask for earlier commits themselves. */
  public static Map<String, Object> commitDefaults() {
    return Map.of(
        StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
        1_000,
        StreamsConfig.POLL_MS_CONFIG,
        5,
        StreamsConfig.producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG),
        2,
        StreamsConfig.producerPrefix(ProducerConfig.BATCH_SIZE_CONFIG),
        131_072);
  }
}
