package dev.sheaf.streamapp.internal.http.dashboard;

import static java.util.Objects.requireNonNull;

import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.protocol.internal.wire.MalformedException;
import dev.sheaf.protocol.internal.wire.NewerFormatException;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.time.Duration;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the cluster's workers in the last seconds of work requests. Not thread-safe. */
final class WorkRequestTail {
  private static final Logger LOG = LoggerFactory.getLogger(WorkRequestTail.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Comparator<WorkRequest> ORDER =
      Comparator.comparing(WorkRequest::pool)
          .thenComparingLong(request -> request.worker().process())
          .thenComparingInt(request -> request.worker().session());

  private final KafkaClients kafka;
  private final TopicPartition partition;
  private @Nullable KafkaConsumer<byte[], byte[]> consumer;

  WorkRequestTail(KafkaClients kafka) {
    this.kafka = kafka;
    this.partition = new TopicPartition(kafka.topics().leases(), 0);
  }

  /** The workers whose requests are fresh enough for the dispatcher. Connects if it has to. */
  List<Presence> read() {
    if (consumer == null) {
      // A fetch that waits at the end of the topic would hold up the next seek.
      consumer = kafka.consumer(Map.of("fetch.max.wait.ms", 10), Map.of());
      consumer.assign(List.of(partition));
    }
    try {
      return latest(consumer).stream()
          .filter(worker -> worker.request().slots() > 0)
          .sorted(Comparator.comparing(Presence::request, ORDER))
          .toList();
    } catch (KafkaException e) {
      throw kafka.explain(e);
    }
  }

  void disconnect() {
    if (consumer != null) {
      consumer.close(CloseOptions.timeout(Duration.ZERO));
      consumer = null;
    }
  }

  private Collection<Presence> latest(KafkaConsumer<byte[], byte[]> reader) {
    Supplier<Duration> timeLeft = kafka.countdown("work requests");
    long since = System.currentTimeMillis() - WorkRequest.STALE_MS;
    OffsetAndTimestamp first =
        reader.offsetsForTimes(Map.of(partition, since), timeLeft.get()).get(partition);
    if (first == null) {
      return List.of();
    }
    long end = requireNonNull(reader.endOffsets(List.of(partition), timeLeft.get()).get(partition));
    Map<WorkerId, Presence> latest = new HashMap<>();
    reader.seek(partition, first.offset());
    while (reader.position(partition, timeLeft.get()) < end) {
      for (ConsumerRecord<byte[], byte[]> record : reader.poll(POLL)) {
        try {
          WorkRequest request = WorkRequest.decode(record.value());
          latest.merge(request.worker(), new Presence(request, record.timestamp()), Presence::then);
        } catch (MalformedException | NewerFormatException e) {
          LOG.debug(
              "Offset {} of {} is not a readable work request", record.offset(), partition, e);
        }
      }
    }
    return latest.values();
  }
}
