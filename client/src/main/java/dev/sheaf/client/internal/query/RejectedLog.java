package dev.sheaf.client.internal.query;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.internal.kafka.KafkaClients;
import dev.sheaf.client.internal.kafka.TopicTail;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Reads the end of the rejected topic. Thread-safe; it holds no connection between calls. */
public final class RejectedLog {
  /**
   * The last refusals, newest first.
   *
   * @param more whether there are older ones, left out for the limit or for their size
   * @param ends for each partition, the offset before which the older ones lie
   */
  public record Newest(List<Rejected> records, boolean more, List<Long> ends) {
    /** For {@link RejectedLog#cursor}. Safe in a URL. */
    public String next() {
      return ends.stream().map(String::valueOf).collect(Collectors.joining("."));
    }
  }

  private final KafkaClients kafka;

  public RejectedLog(KafkaClients kafka) {
    this.kafka = kafka;
  }

  /** Reads what {@link Newest#next} wrote; null is the first page. Throws {@link Refusal}. */
  public static List<Long> cursor(@Nullable String text) {
    try {
      return text == null
          ? List.of()
          : Stream.of(text.split("\\.", -1)).map(Long::valueOf).toList();
    } catch (NumberFormatException e) {
      throw Refusal.of("before", Json.quote(String.valueOf(text)) + " is not a page of refusals");
    }
  }

  /** Blocks for at most the connection's timeout. Throws {@link SheafException}. */
  public Newest newest(int limit) {
    return newest(limit, List.of());
  }

  /** Likewise, for the page that follows the one with these {@link Newest#ends}. */
  public Newest newest(int limit, List<Long> before) {
    String topic = kafka.topics().rejected();
    TopicTail tail = TopicTail.read(kafka, topic, kafka.partitions(topic), limit, before);
    return new Newest(
        tail.records().stream().map(RejectedLog::parse).toList(), tail.more(), tail.ends());
  }

  private static Rejected parse(ConsumerRecord<byte[], byte[]> record) {
    byte[] value = record.value() == null ? new byte[0] : record.value();
    try {
      if (Json.parse(value, 0, value.length) instanceof ObjectNode json
          && json.path("error").isTextual()) {
        return new Rejected(record.partition(), record.offset(), record.timestamp(), json);
      }
      return foreign(record);
    } catch (IOException e) {
      return foreign(record);
    }
  }

  private static Rejected foreign(ConsumerRecord<byte[], byte[]> record) {
    String where = "offset " + record.offset() + " of " + record.topic() + "-" + record.partition();
    return new Rejected(
        record.partition(),
        record.offset(),
        record.timestamp(),
        Json.object().put("error", where + " was not written by Sheaf"));
  }
}
