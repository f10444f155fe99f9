package dev.sheaf.proof.check;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.OffsetDateTime;

/**
 * An enqueue, read from its JSON without the service's parser.
 *
 * @param place its rank in enqueue order
 * @param group what it must share with the other enqueues of its batch
 * @param runAt 0 if it names none
 * @param sure whether Kafka is known to have accepted it
 * @param traceparent empty if it has none
 */
record Sent(
    long place,
    String group,
    long runAt,
    int limit,
    int maxBytes,
    boolean sorted,
    boolean dedup,
    boolean sure,
    String traceparent,
    Waits waits) {
  /** Each is 0 where the enqueue has none. {@code sentAt} is the payload's {@code at}. */
  record Waits(long sentAt, long quietMs, long maxDelayMs, long minIntervalMs) {}

  static Sent of(JsonNode enqueue, long place, boolean sure) {
    JsonNode batch = enqueue.path("batch");
    JsonNode runAt = enqueue.path("run_at");
    long start =
        runAt.isTextual()
            ? OffsetDateTime.parse(runAt.asText()).toInstant().toEpochMilli()
            : runAt.asLong();
    boolean hasSlack = batch.isObject() || enqueue.has("order_key");
    String group =
        String.join(
            "|",
            enqueue.path("queue").asText("default"),
            enqueue.path("tenant").asText(),
            enqueue.path("type").asText(),
            enqueue.path("order_key").asText(),
            batch.path("key").toString());
    boolean dedup = batch.path("dedup").asBoolean();
    return new Sent(
        place,
        group.intern(),
        Math.max(0, start - (hasSlack ? 1_000 : 0)),
        batch.path("limit").asInt(Integer.MAX_VALUE),
        batch.isObject() ? batch.path("max_bytes").asInt(524_288) : Integer.MAX_VALUE,
        dedup || batch.path("sorted").asBoolean(),
        dedup,
        sure,
        enqueue.path("traceparent").asText(),
        new Waits(
            enqueue.at("/payload/at").asLong(),
            millis(batch.path("quiet")),
            millis(batch.path("max_delay")),
            millis(batch.path("min_interval"))));
  }

  /** Only for durations in milliseconds. */
  private static long millis(JsonNode duration) {
    return duration.asText().endsWith("ms")
        ? Long.parseLong(duration.asText().replace("ms", ""))
        : 0;
  }
}
