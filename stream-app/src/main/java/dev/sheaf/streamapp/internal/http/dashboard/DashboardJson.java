package dev.sheaf.streamapp.internal.http.dashboard;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.client.Connection;
import dev.sheaf.client.internal.query.QueueTotals;
import dev.sheaf.client.internal.query.Rejected;
import dev.sheaf.client.internal.query.RejectedLog;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Answer;
import dev.sheaf.protocol.internal.wire.ErrorCause;
import dev.sheaf.protocol.internal.wire.ErrorView;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.QueueView;
import dev.sheaf.protocol.internal.wire.Resend;
import dev.sheaf.protocol.internal.wire.Status;
import dev.sheaf.protocol.internal.wire.WaitReason;
import dev.sheaf.protocol.internal.wire.WorkRequest;
import dev.sheaf.protocol.internal.wire.WorkerId;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** What the dashboard's scripts read. The shapes are not promised to anyone else. */
final class DashboardJson {
  /** The most characters shown of one refused enqueue. */
  static final int MAX_ENQUEUE_CHARS = 16_384;

  private static final List<String> REFUSAL_FIELDS =
      List.of(
          "error", "field", "source", "topic", "partition", "offset", "enqueue", "enqueue_base64");

  private static final List<String> DEFAULT_BROKERS = List.of("localhost:9092", "127.0.0.1:9092");

  private DashboardJson() {}

  /**
   * The page derives rates from running totals, which begin again when a shard moves. They are
   * given by shard, because in a sum that fall would go unseen.
   */
  static ObjectNode queues(String namespace, long now, List<Answer.Queues> shards) {
    Map<String, ObjectNode> flows = new HashMap<>();
    for (int shard = 0; shard < shards.size(); shard++) {
      for (QueueView queue : shards.get(shard).queues()) {
        flows
            .computeIfAbsent(queue.name(), name -> Json.object())
            .putArray(String.valueOf(shard))
            .add(queue.flow().enqueuedItems())
            .add(queue.flow().completedItems())
            .add(queue.flow().leasedJobs())
            .add(queue.flow().leasedItems());
      }
    }
    ObjectNode body =
        Json.object().put("namespace", namespace).put("shards", shards.size()).put("now", now);
    body.put(
        "intake_delay", shards.stream().mapToLong(Answer.Queues::intakeDelayMs).max().orElse(0));
    ArrayNode queues = body.putArray("queues");
    for (QueueView queue : QueueTotals.of(shards)) {
      ObjectNode json = queues.addObject().put("name", queue.name()).put("paused", queue.paused());
      if (queue.deadline() != 0) {
        json.put("deadline", queue.deadline());
      }
      WaitReason held = QueueTotals.heldBy(queue, now);
      if (held != null) {
        json.put("held", held.label());
      }
      if (queue.throttledUntil() != 0) {
        json.put("throttled_until", queue.throttledUntil());
      }
      for (Status status : Status.values()) {
        json.withObjectProperty("jobs").put(status.label(), queue.jobs(status));
        json.withObjectProperty("items").put(status.label(), queue.items(status));
      }
      json.set("flow", flows.get(queue.name()));
    }
    return body;
  }

  static ObjectNode workers(List<Presence> present) {
    ObjectNode body = Json.object();
    ArrayNode workers = body.putArray("workers");
    for (Presence worker : present) {
      WorkRequest request = worker.request();
      WorkerId id = request.worker();
      ObjectNode json =
          workers
              .addObject()
              .put("id", HexFormat.of().toHexDigits(id.process()) + "-" + id.session())
              .put("pool", request.pool())
              .put("joining", worker.isJoining())
              .put("slots", request.slots())
              .put("busy", worker.busy());
      request.queues().forEach(json.putArray("queues")::add);
    }
    return body;
  }

  static ObjectNode errors(List<ErrorView> errors) {
    ObjectNode body = Json.object();
    errors.stream()
        .map(error -> JobJson.error(error).put("cause", ErrorCause.line(error.failure())))
        .forEach(body.putArray("errors")::add);
    return body;
  }

  /** The words before and after a subcommand that make it reach this service. */
  static ObjectNode command(String name, Connection connection) {
    ObjectNode json = Json.object().put("name", name);
    ArrayNode flags = json.putArray("flags");
    if (!DEFAULT_BROKERS.contains(connection.bootstrapServers())) {
      flags.add("--bootstrap-server").add(connection.bootstrapServers());
    }
    if (!connection.namespace().equals("sheaf")) {
      flags.add("--namespace").add(connection.namespace());
    }
    return json;
  }

  static ObjectNode resend(Resend resend) {
    ObjectNode json = Json.object().put("at", resend.at());
    return resend.job() == null ? json : json.put("job", resend.job().toString());
  }

  /** {@code resends} has one for each record. */
  static ObjectNode rejected(RejectedLog.Newest newest, List<Resend> resends) {
    ObjectNode body = Json.object().put("next", newest.more() ? newest.next() : null);
    ArrayNode records = body.putArray("rejected");
    for (Rejected record : newest.records()) {
      Resend resend = resends.get(records.size());
      ObjectNode json =
          records.addObject().put("place", record.place()).put("at", record.timestamp());
      json.set("resend", resend(resend));
      json.put("truncated", record.json().path("truncated").asBoolean());
      // All as text: other programs may write to the topic too.
      for (String field : REFUSAL_FIELDS) {
        if (record.json().hasNonNull(field)) {
          String text = record.json().get(field).asText();
          if (text.length() > MAX_ENQUEUE_CHARS) {
            text = text.substring(0, text.offsetByCodePoints(MAX_ENQUEUE_CHARS + 1, -1));
            json.put("truncated", true);
          }
          json.put(field, text);
        }
      }
    }
    return body;
  }
}
