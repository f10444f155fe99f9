package dev.sheaf.proof.check;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.JobJson;
import dev.sheaf.protocol.internal.wire.JobView;
import java.util.List;

/**
 * A job as it was seen once, from the outside.
 *
 * @param token rises with each delivery of a shard, and with each direct record; otherwise 0
 * @param numeric whether the items are numbers, and so sort as their ids do
 */
record Seen(
    Where where,
    String id,
    String parent,
    long token,
    boolean suspect,
    List<Long> items,
    boolean numeric,
    int bytes,
    List<String> traceparents,
    Facts facts) {
  enum Where {
    MAILBOX,
    HANDLER,
    DIRECT,
    DEAD,
    LISTING
  }

  /**
   * Texts are empty and numbers 0 where the job has none. {@code keyQueue} is queue, tenant and
   * order key.
   */
  record Facts(
      String status,
      int attempts,
      int stalls,
      int retryLimit,
      long baseMs,
      long readyAt,
      long deadline,
      long dequeuedAt,
      String keyQueue,
      String uniqueKey,
      String uniqueWhile) {
    static Facts of(JsonNode job) {
      return new Facts(
          job.path("status").asText().intern(),
          job.path("attempts").asInt(),
          job.path("stalls").asInt(),
          job.path("retry_limit").asInt(25),
          job.path("backoff").path("base_ms").asLong(15_000),
          job.path("ready_at").asLong(),
          job.path("deadline").asLong(),
          job.path("dequeued_at").asLong(),
          job.has("order_key")
              ? job.path("queue").asText()
                  + "|"
                  + job.path("tenant").asText()
                  + "|"
                  + job.get("order_key").asText()
              : "",
          job.has("unique_key")
              ? job.path("tenant").asText() + "|" + job.get("unique_key").asText()
              : "",
          job.path("unique_while").asText());
    }
  }

  static Seen of(Where where, JsonNode job, long token, boolean suspect) {
    JsonNode payload = job.path("payload");
    return of(where, job, payload, Json.bytes(payload).length, token, suspect);
  }

  static Seen of(Where where, JobView job, long token, boolean suspect) {
    return of(
        where, JobJson.job(job), Json.read(job.payload()), job.payload().length, token, suspect);
  }

  private static Seen of(
      Where where, JsonNode job, JsonNode payload, int bytes, long token, boolean suspect) {
    return new Seen(
        where,
        job.path("id").asText(),
        job.path("parent_id").asText(),
        token,
        suspect,
        job.has("payload_bytes")
            ? History.largeItems(job.get("items").asInt(), job.get("payload_bytes").asLong())
            : History.itemsOf(payload),
        payload.path("ids").path(0).isNumber(),
        bytes,
        job.path("traceparents").valueStream().map(each -> each.asText().intern()).toList(),
        Facts.of(job));
  }

  /** Whether it left the shard for a worker or a direct topic, at a known place in their order. */
  boolean isHandOut() {
    return where == Where.MAILBOX || where == Where.DIRECT;
  }

  @Override
  public String toString() {
    return "job "
        + id
        + " ("
        + where
        + ", token "
        + token
        + ", items "
        + items.subList(0, Math.min(12, items.size()))
        + ", "
        + facts
        + ")";
  }
}
