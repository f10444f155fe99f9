package dev.sheaf.streamapp.internal.valve;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * A stream thread's consumer, which holds fetched records until the {@link Valve} lets them
 * through.
 *
 * <p>To Streams, held records are as if not yet fetched: the position is before them, a pause keeps
 * them back, and a seek or the loss of their partition forgets them.
 */
public final class ValveConsumer extends KafkaConsumer<byte[], byte[]> {
  private static final long HELD_BYTES = 32 << 20;
  private static final long LEAST_BYTES_OF_PARTITION = 128 << 10;
  private static final long MOST_BYTES_OF_PARTITION = 1 << 20;

  private final int recordsInPoll;
  private final Supplier<Laps> laps;
  private final BooleanSupplier shardIsBehind;
  private final Map<TopicPartition, HeldRecords> held = new HashMap<>();

  /** The partitions that are paused only for the poll under way, because enough of them is held. */
  private final Set<TopicPartition> full = new HashSet<>();

  private final PollWait wait = new PollWait(System.nanoTime());

  /** {@code laps} is called on the stream thread. */
  public ValveConsumer(
      Map<String, Object> config, Supplier<Laps> laps, BooleanSupplier shardIsBehind) {
    super(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    this.recordsInPoll =
        Integer.parseInt(
            String.valueOf(config.get(ConsumerConfig.MAX_POLL_RECORDS_CONFIG)).strip());
    this.laps = laps;
    this.shardIsBehind = shardIsBehind;
  }

  @Override
  public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
    Valve valve = Valve.ofThisThread();
    Laps ofThread = laps.get();
    boolean hasWork = ofThread.end();
    try {
      fetch(wait.next(timeout.toNanos(), hasWork || valve.hasLeftOver(), System.nanoTime()));
    } finally {
      super.resume(full);
      full.clear();
      ofThread.begin();
      wait.polled(!held.isEmpty(), System.nanoTime());
    }
    return release(valve);
  }

  @Override
  public long position(TopicPartition partition, Duration timeout) {
    HeldRecords records = held.get(partition);
    return records == null ? super.position(partition, timeout) : records.start().offset();
  }

  @Override
  public long position(TopicPartition partition) {
    HeldRecords records = held.get(partition);
    return records == null ? super.position(partition) : records.start().offset();
  }

  /** Streams pauses partitions inside a poll too, when it rebalances. */
  @Override
  public void pause(Collection<TopicPartition> partitions) {
    partitions.forEach(full::remove);
    super.pause(partitions);
  }

  @Override
  public void seek(TopicPartition partition, long offset) {
    held.remove(partition);
    super.seek(partition, offset);
  }

  @Override
  public void seek(TopicPartition partition, OffsetAndMetadata offset) {
    held.remove(partition);
    super.seek(partition, offset);
  }

  @Override
  public void seekToBeginning(Collection<TopicPartition> partitions) {
    (partitions.isEmpty() ? assignment() : partitions).forEach(held::remove);
    super.seekToBeginning(partitions);
  }

  @Override
  public void seekToEnd(Collection<TopicPartition> partitions) {
    (partitions.isEmpty() ? assignment() : partitions).forEach(held::remove);
    super.seekToEnd(partitions);
  }

  @Override
  public void subscribe(Collection<String> topics, ConsumerRebalanceListener listener) {
    super.subscribe(topics, new Forgetting(listener));
  }

  @Override
  public void unsubscribe() {
    try {
      super.unsubscribe();
    } finally {
      held.clear();
    }
  }

  private void fetch(long waitNanos) {
    long enough =
        Math.max(
            LEAST_BYTES_OF_PARTITION,
            Math.min(MOST_BYTES_OF_PARTITION, HELD_BYTES / Math.max(1, assignment().size())));
    held.forEach((partition, records) -> pauseIfFull(partition, records, enough));

    ConsumerRecords<byte[], byte[]> fetched;
    long end = System.nanoTime() + waitNanos;
    do {
      fetched = super.poll(Duration.ofNanos(Math.max(0, end - System.nanoTime())));
      if (!fetched.nextOffsets().keySet().containsAll(fetched.partitions())) {
        throw new IllegalStateException("this is not the Kafka client that Sheaf was built for");
      }
      for (Map.Entry<TopicPartition, OffsetAndMetadata> next : fetched.nextOffsets().entrySet()) {
        TopicPartition partition = next.getKey();
        HeldRecords records =
            held.computeIfAbsent(partition, unused -> new HeldRecords(next.getValue()));
        if (!records.add(
            fetched.records(partition), next.getValue(), enough + MOST_BYTES_OF_PARTITION)) {
          super.seek(partition, records.end());
        }
        pauseIfFull(partition, records, enough);
      }
    } while (fetched.count() >= recordsInPoll);
  }

  private void pauseIfFull(TopicPartition partition, HeldRecords records, long enough) {
    if (records.bytes() >= enough && !paused().contains(partition)) {
      super.pause(Set.of(partition));
      full.add(partition);
    }
  }

  private ConsumerRecords<byte[], byte[]> release(Valve valve) {
    Map<TopicPartition, Integer> waiting = new HashMap<>();
    held.forEach((partition, records) -> waiting.put(partition, records.count()));
    if (!waiting.isEmpty()) {
      paused().forEach(waiting::remove);
    }

    Map<TopicPartition, List<ConsumerRecord<byte[], byte[]>>> released = new HashMap<>();
    Map<TopicPartition, OffsetAndMetadata> next = new HashMap<>();
    valve
        .portions(
            waiting,
            held.values().stream().anyMatch(HeldRecords::isAwaited),
            shardIsBehind.getAsBoolean(),
            System.nanoTime())
        .forEach(
            (partition, count) -> {
              HeldRecords records = requireNonNull(held.get(partition));
              if (count > 0) {
                released.put(partition, records.take(count));
              }
              next.put(partition, records.start());
              if (records.count() == 0) {
                held.remove(partition);
              }
            });
    return new ConsumerRecords<>(released, next);
  }

  /** Forgets a partition's records when it is taken away. */
  private final class Forgetting implements ConsumerRebalanceListener {
    private final ConsumerRebalanceListener streams;

    Forgetting(ConsumerRebalanceListener streams) {
      this.streams = streams;
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
      streams.onPartitionsAssigned(partitions);
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
      try {
        streams.onPartitionsRevoked(partitions);
      } finally {
        forget(partitions);
      }
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
      try {
        streams.onPartitionsLost(partitions);
      } finally {
        forget(partitions);
      }
    }

    private void forget(Collection<TopicPartition> partitions) {
      partitions.forEach(held::remove);
      partitions.forEach(full::remove);
    }
  }
}
