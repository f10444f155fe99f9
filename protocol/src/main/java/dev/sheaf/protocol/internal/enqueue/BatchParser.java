package dev.sheaf.protocol.internal.enqueue;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks an enqueue's {@code batch} and prepares the payload for it. */
public final class BatchParser {
  private static final List<String> LIST_ONLY =
      List.of("limit", "path", "dedup", "dedup_by", "sorted");
  public static final List<String> FIELDS =
      List.of(
          "limit",
          "path",
          "dedup",
          "sorted",
          "key",
          "bisect",
          "when",
          "fold",
          "max_bytes",
          "max_delay",
          "dedup_by",
          "quiet",
          "min_interval");

  record Parsed(BatchRule rule, Payload payload) {}

  private final Fields fields;
  private final String type;
  private final JsonNode payload;
  private final @Nullable PayloadRef large;

  /**
   * With {@code large}, the payload is not at hand, and {@code payload} is ignored. A missing node,
   * which no text parses to, checks the batch alone, as if it had an empty list.
   */
  BatchParser(JsonNode batch, String type, JsonNode payload, @Nullable PayloadRef large) {
    this.fields = new Fields("batch", batch, FIELDS);
    this.type = type;
    this.payload = payload;
    this.large = large;
  }

  /** Refuses a list with an item that has nothing at {@code dedup_by}. Null counts as nothing. */
  public static void checkItems(JsonNode list, JsonPath dedupBy) {
    for (int i = 0; i < list.size(); i++) {
      JsonNode identity = dedupBy.find(list.get(i));
      if (identity == null || identity.isNull()) {
        throw Refusal.of(
            "batch.dedup_by",
            Json.quote(dedupBy.toString())
                + " matches nothing in item "
                + i
                + " of the list, "
                + Json.show(list.get(i)));
      }
    }
  }

  /** Whether this is {@code "batch": false}, by which an enqueue declines its type's batch. */
  public static boolean isOptOut(@Nullable JsonNode batch) {
    return BooleanNode.FALSE.equals(batch);
  }

  /** Where {@code batch} expects a list in the payload; null for the custom form. */
  public static @Nullable JsonPath listPath(JsonNode batch) {
    if (!batch.has("when")) {
      return DerivedKey.path("batch.path", batch.path("path").asText("."));
    }
    Templates.Match match =
        Templates.match(batch.path("when").asText(), batch.path("fold").asText());
    return match == null ? null : match.path();
  }

  Parsed parse() {
    if (fields.has("when") || fields.has("fold")) {
      return custom();
    }
    if (!fields.has("limit")) {
      throw fields.refuse("limit", "is required, unless the batch has key, when and fold");
    }
    String path = fields.text("path");
    return list(
        (int) fields.integer("limit", 1, Limits.BATCH_LIMIT, 0),
        path == null ? JsonPath.ROOT : DerivedKey.path("batch.path", path),
        fields.flag("dedup"),
        fields.flag("sorted"),
        null);
  }

  private Parsed custom() {
    for (String field : LIST_ONLY) {
      if (fields.has(field)) {
        throw fields.refuse(field, "belongs to the list form and cannot go with when and fold");
      }
    }
    BatchRule.Jq jq = new BatchRule.Jq(expression("when"), expression("fold"));
    JsonNode key = fields.get("key");
    if (key == null) {
      throw incomplete("key");
    }
    Templates.Match match = Templates.match(jq.when(), jq.fold());
    if (match != null) {
      int limit = match.limit().length() > 9 ? 0 : Integer.parseInt(match.limit());
      if (limit < 1 || limit > Limits.BATCH_LIMIT) {
        throw fields.refuse("when", "must have a limit from 1 to " + Limits.BATCH_LIMIT);
      }
      return list(limit, match.path(), match.dedup(), match.sorted(), jq);
    }
    if (large != null) {
      throw new Refusal(
          Refusal.Kind.TOO_LARGE,
          "batch",
          "a payload above "
              + Limits.ENQUEUE_BYTES
              + " bytes cannot go with a custom fold; use the list form, or no batch");
    }
    if (fields.flag("bisect")) {
      throw fields.refuse("bisect", "needs the list form: a custom fold cannot be taken apart");
    }
    return new Parsed(
        rule(DerivedKey.from("batch.key", key, type, payload, null), jq),
        new Payload.Whole(Json.bytes(payload)));
  }

  private Parsed list(
      int limit, JsonPath path, boolean dedup, boolean sorted, BatchRule.@Nullable Jq asSent) {
    Payload.Listed listed;
    if (large != null) {
      listed = large.listStandIn();
    } else if (payload.isMissingNode()) {
      listed = ListCutter.cut(Json.array(), JsonPath.ROOT);
    } else {
      listed = ListCutter.cut(payload, path);
    }
    JsonPath dedupBy = dedupBy(dedup, sorted);
    if (dedupBy != null && large == null && !payload.isMissingNode()) {
      checkItems(requireNonNull(path.find(payload)), dedupBy);
    }
    JsonNode key = fields.get("key");
    return new Parsed(
        rule(
            key == null
                ? DerivedKey.without(type, payload, List.of(path))
                : DerivedKey.from("batch.key", key, type, payload, path),
            new BatchRule.ListForm(
                limit,
                Names.whole("batch.path", path.toString()),
                dedup,
                sorted,
                fields.flag("bisect"),
                asSent,
                dedupBy == null ? null : Names.whole("batch.dedup_by", dedupBy.toString()))),
        listed);
  }

  private @Nullable JsonPath dedupBy(boolean dedup, boolean sorted) {
    String text = fields.text("dedup_by");
    if (text != null && (dedup || sorted)) {
      throw fields.refuse(
          "dedup_by",
          "cannot go with " + (dedup ? "dedup" : "sorted") + ", which reorders the list");
    }
    return text == null ? null : DerivedKey.path("batch.dedup_by", text);
  }

  private BatchRule rule(String key, BatchRule.Form form) {
    if (fields.has("quiet") && !fields.has("max_delay")) {
      throw fields.refuse(
          "quiet", "needs a max_delay, or a steady flow would hold the batch to its deadline");
    }
    return new BatchRule(
        key,
        form,
        (int) fields.integer("max_bytes", 1, Limits.ENQUEUE_BYTES, BatchRule.DEFAULT_MAX_BYTES),
        fields.duration("max_delay", BatchRule.NO_DELAY_GIVEN),
        fields.duration("quiet", 0),
        fields.duration("min_interval", 0));
  }

  private String expression(String field) {
    String source = fields.text(field);
    if (source == null || source.isBlank()) {
      throw incomplete(field);
    }
    int characters = source.codePointCount(0, source.length());
    if (characters > Limits.JQ_CHARACTERS) {
      throw fields.refuse(
          field, "has " + characters + " characters; the limit is " + Limits.JQ_CHARACTERS);
    }
    return Names.whole("batch." + field, source);
  }

  private Refusal incomplete(String field) {
    return fields.refuse(field, "is required: the custom form needs key, when and fold");
  }
}
