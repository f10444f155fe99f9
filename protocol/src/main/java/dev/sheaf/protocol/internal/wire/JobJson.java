package dev.sheaf.protocol.internal.wire;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sheaf.protocol.internal.enqueue.Backoff;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.enqueue.Move;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.Retention;
import dev.sheaf.protocol.internal.enqueue.UniqueRule;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.charset.StandardCharsets;

/** Jobs, receipts and errors as the public JSON. A payload is embedded as raw text, unparsed. */
public final class JobJson {
  private JobJson() {}

  public static ObjectNode job(JobView job) {
    Policy policy = job.policy();
    JobView.Timeline times = job.times();
    ObjectNode json =
        Json.object()
            .put("id", job.id().toString())
            .put("type", policy.type())
            .put("queue", policy.queue())
            .put("status", job.status().label())
            .put("attempts", job.attempts())
            .put("items", job.items())
            .put("run_at", times.runAt())
            .put("ready_at", times.readyAt())
            .put("deadline", times.deadline())
            .put("max_latency", Durations.format(policy.maxLatencyMs()));
    putIfSet(json, "dequeued_at", times.dequeuedAt());
    putIfSet(json, "failed_at", times.failedAt());
    putIfSet(json, "completed_at", times.completedAt());
    putIfSet(json, "purge_at", times.purgeAt());
    putIfSet(json, "stalls", job.stalls());
    if (job.waitingFor() != null) {
      json.put("waiting_for", job.waitingFor().label());
    }
    if (policy.large() != null) {
      json.put("payload_bytes", policy.large().bytes());
    } else if (job.payload() != null) {
      json.putRawValue("payload", new RawValue(new String(job.payload(), StandardCharsets.UTF_8)));
    }
    BatchRule batch = policy.batch();
    if (batch != null) {
      ObjectNode shown =
          json.putObject("batch")
              .put("key", batch.key())
              .put("when", batch.form().when())
              .put("fold", batch.form().fold())
              .put("sealed", job.sealed());
      putBatchOptions(shown, batch);
      putUnusual(shown, batch);
    }
    putOptions(json, policy);
    Move pending = policy.pending();
    if (pending != null) {
      ObjectNode shown = json.putObject("pending");
      if (pending.queue() != null) {
        shown.put("queue", pending.queue());
      }
      if (pending.readyAt() != null) {
        shown.put("ready_at", pending.readyAt());
      }
    }
    if (job.parent() != null) {
      json.put("parent_id", job.parent().toString());
    }
    if (!job.reasons().isEmpty()) {
      job.reasons().forEach(json.putArray("reasons")::add);
    }
    if (job.traces().size() > 0) {
      job.traces().texts().forEach(json.putArray("traceparents")::add);
    }
    return json;
  }

  public static ObjectNode receipt(Answer.Accepted receipt) {
    return job(receipt.job()).put("folded", receipt.folded()).put("duplicate", receipt.duplicate());
  }

  public static ObjectNode error(ErrorView error) {
    Failure failure = error.failure();
    ObjectNode json =
        Json.object().put("attempt", error.attempt()).put("message", failure.message());
    if (failure.errorType() != null) {
      json.put("error_type", failure.errorType());
    }
    if (failure.backtrace() != null) {
      json.put("backtrace", failure.backtrace());
    }
    return json.put("dequeued_at", error.dequeuedAt()).put("failed_at", error.failedAt());
  }

  /** Adds the fields that an enqueue and its job spell alike, where they were given. */
  public static void putOptions(ObjectNode json, Policy policy) {
    UniqueRule unique = policy.unique();
    if (unique != null) {
      json.put("unique_key", unique.key()).put("unique_while", unique.scope().label());
    }
    if (policy.tenant() != null) {
      json.put("tenant", policy.tenant());
    }
    if (policy.orderKey() != null) {
      json.put("order_key", policy.orderKey());
    }
    if (policy.retryLimit() != null) {
      json.put("retry_limit", policy.retryLimit());
    }
    Backoff backoff = policy.backoff();
    if (backoff != null) {
      json.putObject("backoff")
          .put("base_ms", backoff.baseMs())
          .put("exponent", backoff.exponent())
          .put("jitter_ms", backoff.jitterMs());
    }
    Retention retention = policy.retention();
    if (retention != null) {
      json.putObject("retention")
          .put("completed_ms", retention.completedMs())
          .put("dead_ms", retention.deadMs());
    }
  }

  /** Likewise for the members of {@code batch}. */
  public static void putBatchOptions(ObjectNode json, BatchRule batch) {
    if (batch.form() instanceof BatchRule.ListForm list && list.dedupBy() != null) {
      json.put("dedup_by", list.dedupBy());
    }
    if (batch.quietMs() > 0) {
      json.put("quiet", Durations.format(batch.quietMs()));
    }
    if (batch.minIntervalMs() > 0) {
      json.put("min_interval", Durations.format(batch.minIntervalMs()));
    }
  }

  /** The rest of what it takes to enqueue a batch again. */
  private static void putUnusual(ObjectNode json, BatchRule batch) {
    if (batch.maxBytes() != BatchRule.DEFAULT_MAX_BYTES) {
      json.put("max_bytes", batch.maxBytes());
    }
    if (batch.maxDelayMs() != BatchRule.NO_DELAY_GIVEN) {
      json.put("max_delay", Durations.format(batch.maxDelayMs()));
    }
    if (batch.form() instanceof BatchRule.ListForm list && list.bisect()) {
      json.put("bisect", true);
    }
  }

  private static void putIfSet(ObjectNode json, String field, long value) {
    if (value != 0) {
      json.put(field, value);
    }
  }
}
