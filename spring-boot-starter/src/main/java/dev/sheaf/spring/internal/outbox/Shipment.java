package dev.sheaf.spring.internal.outbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.SheafException;
import dev.sheaf.client.UnavailableException;
import dev.sheaf.client.internal.send.Channel;
import dev.sheaf.client.internal.send.Outgoing;
import dev.sheaf.client.internal.text.EnqueueText;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.spring.internal.outbox.OutboxTable.Row;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.errors.RecordBatchTooLargeException;
import org.apache.kafka.common.errors.RecordTooLargeException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * Sends one page of rows, and says what became of them.
 *
 * <p>The rows of an order key are a line, which has one Kafka record under way at a time. With two,
 * the first could fail alone, and its resend would come after the second. So whichever relays send
 * a row, and however often, Kafka first gets it after those before it.
 */
final class Shipment {
  /** No further record of a line starts after this, which keeps the transaction short. */
  private static final Duration LENGTH = Duration.ofSeconds(1);

  private static final class Line {
    final List<Long> ids = new ArrayList<>();
    final List<Outgoing> enqueues = new ArrayList<>();
    int done;
  }

  /** The next {@code rows} of a line, on their way. */
  private record Step(Line line, int rows, CompletableFuture<Void> stored) {}

  private final Channel channel;
  private final List<Long> sent = new ArrayList<>();
  private final Map<Long, String> refused = new LinkedHashMap<>();
  private @Nullable SheafException failure;

  private Shipment(Channel channel) {
    this.channel = channel;
  }

  static Shipment send(List<Row> rows, Channel channel) {
    Shipment shipment = new Shipment(channel);
    List<Line> lines = shipment.lines(rows);
    long end = System.nanoTime() + LENGTH.toNanos();
    do {
      List<Step> steps = lines.stream().map(shipment::begin).toList();
      steps.forEach(shipment::finish);
      lines = lines.stream().filter(line -> line.done < line.ids.size()).toList();
    } while (!lines.isEmpty() && shipment.failure == null && System.nanoTime() - end < 0);
    return shipment;
  }

  /** The rows that Kafka has. */
  List<Long> sent() {
    return sent;
  }

  /** The rows that cannot be sent as they are, with the causes. */
  Map<Long, String> refused() {
    return refused;
  }

  /** Why some other rows are still to be sent, unless the time was just up. */
  @Nullable SheafException failure() {
    return failure;
  }

  private List<Line> lines(List<Row> rows) {
    Map<Object, Line> lines = new LinkedHashMap<>();
    for (Row row : rows) {
      try {
        Outgoing enqueue = read(row);
        Object key = Objects.<Object>requireNonNullElse(enqueue.orderKey(), row.id());
        Line line = lines.computeIfAbsent(key, unused -> new Line());
        line.ids.add(row.id());
        line.enqueues.add(enqueue);
      } catch (Refusal refusal) {
        refused.put(row.id(), String.valueOf(refusal.getMessage()));
      }
    }
    return List.copyOf(lines.values());
  }

  private Outgoing read(Row row) {
    if (row.enqueue() == null) {
      throw Refusal.of("enqueue", "has more than " + OutboxTable.ROW_BYTES + " bytes");
    }
    JsonNode json = EnqueueText.tree(row.enqueue().getBytes(StandardCharsets.UTF_8));
    if (json instanceof ObjectNode fields && !fields.hasNonNull(Idempotency.KEY)) {
      fields.put(Idempotency.KEY, row.idempotencyKey());
    }
    return Outgoing.of(json, channel.now());
  }

  private Step begin(Line line) {
    List<Outgoing> rest = line.enqueues.subList(line.done, line.enqueues.size());
    if (travelsAlone(rest.get(0))) {
      return new Step(line, 1, channel.enqueue(rest.get(0)));
    }
    Outgoing together = Outgoing.together(rest);
    return new Step(line, together.parts().size(), channel.enqueue(together));
  }

  private void finish(Step step) {
    Line line = step.line;
    try {
      Channel.await(step.stored);
      sent.addAll(line.ids.subList(line.done, line.done + step.rows));
      line.done += step.rows;
    } catch (SheafException e) {
      if (isTheRowsFault(line.enqueues.get(line.done), e)) {
        refused.put(line.ids.get(line.done++), String.valueOf(e.getMessage()));
      } else {
        failure = e;
      }
    }
  }

  /** Only such a row can be too large for Kafka, or need a topic that the others do not. */
  private static boolean travelsAlone(Outgoing enqueue) {
    return enqueue.parts().size() > 1
        || enqueue.hasChunks()
        || enqueue.size() > Limits.PACKED_RECORD_BYTES;
  }

  /** After any other failure the row must wait, or those of its order key would overtake it. */
  private boolean isTheRowsFault(Outgoing enqueue, SheafException e) {
    if (!travelsAlone(enqueue) || e instanceof UnavailableException) {
      return false;
    }
    Throwable cause = NestedExceptionUtils.getMostSpecificCause(e);
    if (cause instanceof TopicAuthorizationException denial) {
      String common = Objects.requireNonNull(channel.kafka()).topics().enqueue();
      return enqueue.hasChunks() && !denial.unauthorizedTopics().contains(common);
    }
    return cause instanceof RecordTooLargeException
        || cause instanceof RecordBatchTooLargeException
        || (cause instanceof UnknownTopicOrPartitionException && enqueue.hasChunks());
  }
}
