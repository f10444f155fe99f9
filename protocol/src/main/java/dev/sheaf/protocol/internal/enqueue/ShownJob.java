package dev.sheaf.protocol.internal.enqueue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;

/** Turns a job, as the command, HTTP or a topic shows it, back into an enqueue. */
public final class ShownJob {
  /** What became of a job. Any other field is kept, so that the parser refuses an unknown one. */
  private static final List<String> HISTORY =
      List.of(
          "id",
          "status",
          "waiting_for",
          "attempts",
          "stalls",
          "items",
          "priority",
          "ready_at",
          "deadline",
          "dequeued_at",
          "failed_at",
          "completed_at",
          "purge_at",
          "parent_id",
          "reasons",
          "error",
          "errors",
          "token",
          "pending",
          "traceparents");

  private ShownJob() {}

  public static boolean isOne(JsonNode json) {
    return json.has("status") && json.has("attempts");
  }

  /**
   * An enqueue with the job's payload, keys and settings. It keeps a {@code run_at} only if that is
   * still to come. Throws {@link Refusal}.
   */
  public static ObjectNode enqueueOf(JsonNode job, long now) {
    if (!isOne(job)) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          "",
          job.path("jobs").isArray()
              ? "this is a page of jobs; take them out of it, as jq '.jobs[]' does"
              : "this is no job as Sheaf shows one: it lacks status or attempts");
    }
    if (!job.has("payload")) {
      throw Refusal.of(
          "payload",
          (job.has("payload_bytes") ? "is large, and is not shown here" : "is missing")
              + "; 'sheaf jobs get ID --json' gives it while the job exists");
    }
    ObjectNode enqueue = Json.object().setAll((ObjectNode) job);
    enqueue.remove(HISTORY);
    if (job.path("run_at").isNumber() && job.get("run_at").asLong() <= now) {
      enqueue.remove("run_at");
    }
    if (job.get("batch") instanceof ObjectNode batch) {
      enqueue.set("batch", batchOf(batch, job));
    } else if (!job.has("batch")) {
      // Or its type's default could make a batch of it.
      enqueue.put("batch", false);
    }
    return enqueue;
  }

  private static ObjectNode batchOf(ObjectNode shown, JsonNode job) {
    ObjectNode batch = shown.deepCopy().without("sealed");
    Templates.Match latest =
        Templates.matchLatest(batch.path("when").asText(), batch.path("dedup_by").asText());
    if (latest != null) {
      batch.remove(List.of("when", "fold"));
      batch.put("path", latest.path().toString()).put("limit", latest.limit());
    }
    // A patch may have shortened the latency to less than the wait.
    if (millis(batch.path("max_delay"), 0) > millis(job.path("max_latency"), Long.MAX_VALUE)) {
      batch.set("max_delay", job.get("max_latency"));
    }
    return batch;
  }

  private static long millis(JsonNode duration, long otherwise) {
    try {
      return Fields.millis(duration);
    } catch (IllegalArgumentException absentOrLeftToTheParser) {
      return otherwise;
    }
  }
}
