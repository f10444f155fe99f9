package dev.sheaf.protocol.internal.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Backoff;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.Durations;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Names;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Policy;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import dev.sheaf.protocol.internal.json.Json;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a type's entry sets whatever its enqueues say. It is applied to an enqueue that is valid,
 * and keeps it valid. Null means not set.
 */
public record TypeOverride(
    @Nullable String queue,
    @Nullable Long maxLatencyMs,
    @Nullable Integer retryLimit,
    @Nullable Backoff backoff,
    @Nullable Integer limit,
    @Nullable Integer maxBytes,
    @Nullable Long maxDelayMs) {
  static final List<String> FIELDS =
      List.of(TypeEntry.QUEUE, TypeEntry.MAX_LATENCY, "retry_limit", "backoff", TypeEntry.BATCH);
  static final List<String> BATCH_FIELDS = List.of("limit", "max_bytes", "max_delay");

  private static final TypeOverride NONE =
      new TypeOverride(null, null, null, null, null, null, null);

  /** Throws {@link Refusal}. */
  static TypeOverride read(@Nullable JsonNode json) {
    if (json == null) {
      return NONE;
    }
    Fields fields = new Fields("override", json, FIELDS);
    Fields batch =
        new Fields(
            "override.batch", requireNonNullElse(fields.get("batch"), Json.object()), BATCH_FIELDS);
    String queue = fields.text("queue");
    TypeOverride override =
        new TypeOverride(
            queue == null ? null : Names.name("override.queue", queue),
            duration(fields, "max_latency"),
            integer(fields, "retry_limit", 0, Integer.MAX_VALUE - 1),
            EnqueueParser.backoff("override.backoff", fields.get("backoff")),
            integer(batch, "limit", 1, Limits.BATCH_LIMIT),
            integer(batch, "max_bytes", 1, Limits.ENQUEUE_BYTES),
            duration(batch, "max_delay"));
    if (override.maxDelayMs != null
        && override.maxLatencyMs != null
        && override.maxDelayMs > override.maxLatencyMs) {
      throw batch.refuse(
          "max_delay",
          "%s is above override.max_latency %s"
              .formatted(
                  Durations.format(override.maxDelayMs), Durations.format(override.maxLatencyMs)));
    }
    return override;
  }

  /**
   * The policy as it is overridden for any list that is not too long for it; see {@link #fitted}.
   *
   * @param latencyGiven false if the policy's latency is the usual one, which follows its delay
   * @param directQueues these take no large payload, so such a payload keeps its own queue
   */
  public Policy applyTo(Policy own, boolean latencyGiven, Set<String> directQueues) {
    if (equals(NONE)) {
      return own;
    }
    BatchRule rule = own.batch();
    long delay = rule == null ? 0 : requireNonNullElse(maxDelayMs, rule.maxDelayMs());
    long latency =
        requireNonNullElse(
            maxLatencyMs,
            latencyGiven ? own.maxLatencyMs() : Policy.DEFAULT_MAX_LATENCY_MS + Math.max(0, delay));
    if (rule != null) {
      rule = rule.withDelay(Math.min(delay, latency));
      rule =
          rule.withLimits(
              requireNonNullElse(limit, limitOf(own)),
              own.large() == null
                  ? requireNonNullElse(maxBytes, rule.maxBytes())
                  : rule.maxBytes());
    }
    return own.withSettings(
        queue == null || (own.large() != null && directQueues.contains(queue))
            ? own.queue()
            : queue,
        latency,
        rule,
        retryLimit != null ? retryLimit : own.retryLimit(),
        backoff != null ? backoff : own.backoff());
  }

  /**
   * The enqueue with the overridden policy. If that would split its list into more batches than one
   * enqueue may make, its batch's limits are raised until it does not, at most to the enqueue's
   * own.
   */
  public static ValidEnqueue fitted(ValidEnqueue own, Policy overridden) {
    ValidEnqueue enqueue = own.with(overridden);
    BatchRule rule = overridden.batch();
    if (rule == null || !(own.payload() instanceof Payload.Listed list)) {
      return enqueue;
    }
    int most = list.mostBatches();
    int items = list.items().size();
    if (items <= most || enqueue.batches() <= most) {
      return enqueue;
    }
    int ownLimit = limitOf(own.policy());
    int ownBytes = requireNonNull(own.policy().batch()).maxBytes();
    int limit = Math.max(limitOf(overridden), Math.min(ownLimit, (items + most - 1) / most));
    int bytes = rule.maxBytes();
    while (list.split(limit, bytes).size() > most && (bytes < ownBytes || limit < ownLimit)) {
      if (bytes < ownBytes) {
        bytes = Math.min(ownBytes, 2 * bytes);
      } else {
        limit = Math.min(ownLimit, 2 * limit);
      }
    }
    return own.with(
        overridden.withSettings(
            overridden.queue(),
            overridden.maxLatencyMs(),
            rule.withLimits(limit, bytes),
            overridden.retryLimit(),
            overridden.backoff()));
  }

  private static int limitOf(Policy policy) {
    BatchRule.ListForm list = policy.listForm();
    return list == null ? 0 : list.limit();
  }

  private static @Nullable Long duration(Fields fields, String field) {
    return fields.has(field) ? fields.duration(field, 0) : null;
  }

  private static @Nullable Integer integer(Fields fields, String field, int min, int max) {
    return fields.has(field) ? (int) fields.integer(field, min, max, 0) : null;
  }
}
