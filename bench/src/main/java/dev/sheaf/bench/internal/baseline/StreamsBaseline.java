package dev.sheaf.bench.internal.baseline;

import dev.sheaf.bench.internal.rig.Pipeline;
import dev.sheaf.bench.internal.rig.Rig;
import dev.sheaf.bench.internal.rig.Tally;
import dev.sheaf.bench.internal.rig.Waiting;
import dev.sheaf.bench.internal.rig.Workload;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.Threads;
import dev.sheaf.streamapp.internal.topology.StreamsSettings;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.kstream.KStream;

/** An exactly-once Streams application with one thread, and a consumer of what it commits. */
public final class StreamsBaseline implements Pipeline {
  /** Large fetches, batches and cache: all that helps throughput at a commit every 100 ms. */
  private static final Map<String, Object> FOR_THROUGHPUT =
      Map.of(
          StreamsConfig.COMMIT_INTERVAL_MS_CONFIG,
          100,
          StreamsConfig.STATESTORE_CACHE_MAX_BYTES_CONFIG,
          128L << 20);

  private final KafkaStreams streams;
  private final Thread reader;
  private volatile boolean closed;

  private StreamsBaseline(
      Rig rig,
      KafkaClients kafka,
      Map<String, Object> settings,
      UnaryOperator<KStream<byte[], byte[]>> logic,
      Consumer<byte[]> output)
      throws IOException {
    String out = kafka.topics().direct("out");
    rig.createTopic(kafka, kafka.topics().enqueue());
    rig.createTopic(kafka, out);
    StreamsBuilder builder = new StreamsBuilder();
    logic.apply(builder.stream(kafka.topics().enqueue())).to(out);

    Map<String, Object> config = new HashMap<>(StreamsSettings.commitDefaults());
    config.putAll(settings);
    config.put(StreamsConfig.APPLICATION_ID_CONFIG, kafka.topics().service());
    config.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    config.put(StreamsConfig.GROUP_PROTOCOL_CONFIG, "classic");
    config.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, -1);
    config.put(StreamsConfig.STATE_DIR_CONFIG, rig.newDirectory().toString());
    config.put(StreamsConfig.DEFAULT_KEY_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
    config.put(StreamsConfig.DEFAULT_VALUE_SERDE_CLASS_CONFIG, Serdes.ByteArraySerde.class);
    streams = new KafkaStreams(builder.build(), new StreamsConfig(kafka.config(Map.of(), config)));
    streams.start();
    Waiting.until("the baseline runs", () -> streams.state() == KafkaStreams.State.RUNNING);
    reader = Threads.named("reader").newThread(() -> read(kafka, out, output));
    reader.start();
  }

  /** One repartition and no logic: the key is cut out of the text at a known place. */
  public static Pipeline identity(
      Rig rig, KafkaClients kafka, Workload.Listed workload, Tally tally) throws IOException {
    return new StreamsBaseline(
        rig,
        kafka,
        FOR_THROUGHPUT,
        input -> input.selectKey((none, text) -> workload.keyIn(text)).repartition(),
        text -> tally.see(workload.itemIn(text)));
  }

  public static Pipeline naive(Rig rig, KafkaClients kafka, Workload.Listed workload, Tally tally)
      throws IOException {
    return new StreamsBaseline(
        rig,
        kafka,
        FOR_THROUGHPUT,
        input -> NaiveFold.apply(input, workload.limit()),
        batch -> workload.tally(batch, tally));
  }

  public static Pipeline append(Rig rig, KafkaClients kafka, Workload.Listed workload, Tally tally)
      throws IOException {
    return new StreamsBaseline(
        rig,
        kafka,
        FOR_THROUGHPUT,
        input -> AppendFold.apply(input, workload.list(), workload.limit()),
        batch -> workload.tally(batch, tally));
  }

  /** From one topic to another, committing as Sheaf does. */
  public static Pipeline hop(Rig rig, KafkaClients kafka, Workload.Listed workload, Tally tally)
      throws IOException {
    return new StreamsBaseline(
        rig,
        kafka,
        Map.of(),
        input -> input.process(EarlyCommit::new),
        text -> tally.see(workload.itemIn(text)));
  }

  @Override
  public void close() {
    closed = true;
    streams.close(Duration.ofSeconds(20));
    Threads.join(reader, Duration.ofSeconds(5));
  }

  private void read(KafkaClients kafka, String topic, Consumer<byte[]> output) {
    try (KafkaConsumer<byte[], byte[]> consumer =
        kafka.consumer(Map.of("max.poll.records", 5_000), Map.of())) {
      consumer.assign(
          IntStream.range(0, Rig.PARTITIONS)
              .mapToObj(partition -> new TopicPartition(topic, partition))
              .toList());
      while (!closed) {
        consumer.poll(Duration.ofMillis(100)).forEach(record -> output.accept(record.value()));
      }
    }
  }
}
