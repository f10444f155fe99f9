package dev.sheaf.protocol.internal.enqueue;

import static dev.sheaf.protocol.internal.wire.MalformedException.unlessWithin;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonFault;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A change to a job's settings. A field that is null stays as it is, unless it is among the resets.
 */
public record JobPatch(
    @Nullable String queue,
    @Nullable Long readyAt,
    @Nullable Long maxLatencyMs,
    @Nullable Integer retryLimit,
    @Nullable Backoff backoff,
    @Nullable Long completedMs,
    @Nullable Long deadMs,
    List<Reset> resets) {
  public static final JobPatch EMPTY =
      new JobPatch(null, null, null, null, null, null, null, List.of());

  private static final List<String> FIELDS =
      List.of("queue", "ready_at", "max_latency", "retry_limit", "backoff", "retention");

  /** What a patch can set to null. */
  public enum Reset {
    READY_AT("/ready_at"),
    MAX_LATENCY("/max_latency"),
    RETRY_LIMIT("/retry_limit"),
    BACKOFF("/backoff"),
    RETENTION("/retention"),
    COMPLETED_MS("/retention/completed_ms"),
    DEAD_MS("/retention/dead_ms");

    private final String pointer;

    Reset(String pointer) {
      this.pointer = pointer;
    }
  }

  public JobPatch {
    if (queue != null) {
      Names.name("queue", queue);
    }
    unlessWithin("a time", requireNonNullElse(readyAt, 0L), 0, Times.LAST_MS);
    unlessWithin("a latency", requireNonNullElse(maxLatencyMs, 0L), 0, Limits.DURATION_MS);
  }

  /** Reads a merge patch as users write it. Throws {@link Refusal}. */
  public static JobPatch parse(String text) {
    return parse(tree(text));
  }

  /** Throws {@link Refusal} unless the text is a JSON object. */
  public static ObjectNode tree(String text) {
    byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
    try {
      return object(Json.parse(utf8, 0, utf8.length));
    } catch (JsonFault e) {
      throw new Refusal(
          Refusal.Kind.INVALID, e.field(), "the patch is not valid JSON: " + e.getMessage());
    }
  }

  /** Throws {@link Refusal}. */
  public static JobPatch parse(JsonNode json) {
    EnqueueParser.refusePriority(object(json));
    Fields fields = new Fields("", json, FIELDS);
    if (resetsQueue(json)) {
      throw fields.refuse("queue", "cannot be null; name the queue to move to");
    }
    Retention given = EnqueueParser.retention(fields.get("retention"));
    JsonNode retention = json.path("retention");
    return new JobPatch(
        fields.text("queue"),
        fields.has("ready_at") ? fields.time("ready_at", 0) : null,
        fields.has("max_latency") ? fields.duration("max_latency", 0) : null,
        EnqueueParser.retryLimit(fields),
        EnqueueParser.backoff("backoff", fields.get("backoff")),
        given != null && retention.hasNonNull("completed_ms") ? given.completedMs() : null,
        given != null && retention.hasNonNull("dead_ms") ? given.deadMs() : null,
        Stream.of(Reset.values()).filter(reset -> json.at(reset.pointer).isNull()).toList());
  }

  /** Whether it has a null {@code queue}, which no job can take. */
  public static boolean resetsQueue(JsonNode json) {
    return json.path("queue").isNull();
  }

  public boolean setsLatency() {
    return maxLatencyMs != null || resets.contains(Reset.MAX_LATENCY);
  }

  public Move move(long now) {
    return new Move(queue, pick(readyAt, Reset.READY_AT, null, now));
  }

  /**
   * The policy with all of the patch but its {@link #move}.
   *
   * @param usual what the configuration gives the job's type; null if it has no entry
   */
  public Policy applyTo(Policy own, @Nullable Policy usual) {
    long usualLatency = usual == null ? Policy.DEFAULT_MAX_LATENCY_MS : usual.maxLatencyMs();
    return own.withSettings(
            own.queue(),
            requireNonNull(pick(maxLatencyMs, Reset.MAX_LATENCY, own.maxLatencyMs(), usualLatency)),
            own.batch(),
            pick(
                retryLimit,
                Reset.RETRY_LIMIT,
                own.retryLimit(),
                usual == null ? null : usual.retryLimit()),
            pick(backoff, Reset.BACKOFF, own.backoff(), usual == null ? null : usual.backoff()))
        .withRetention(retention(own, usual == null ? null : usual.retention()));
  }

  private static ObjectNode object(JsonNode json) {
    if (json instanceof ObjectNode object) {
      return object;
    }
    throw new Refusal(
        Refusal.Kind.INVALID, "", "a patch must be a JSON object, not " + Json.show(json));
  }

  private @Nullable Retention retention(Policy policy, @Nullable Retention configured) {
    if (resets.contains(Reset.RETENTION)) {
      return configured;
    }
    Retention own = policy.effectiveRetention();
    Retention usual = requireNonNullElse(configured, Retention.DEFAULT);
    Retention merged =
        new Retention(
            requireNonNull(
                pick(completedMs, Reset.COMPLETED_MS, own.completedMs(), usual.completedMs())),
            requireNonNull(pick(deadMs, Reset.DEAD_MS, own.deadMs(), usual.deadMs())));
    return completedMs == null && deadMs == null && merged.equals(own)
        ? policy.retention()
        : merged;
  }

  private <T> @Nullable T pick(@Nullable T given, Reset reset, @Nullable T own, @Nullable T usual) {
    return given != null ? given : resets.contains(reset) ? usual : own;
  }
}
