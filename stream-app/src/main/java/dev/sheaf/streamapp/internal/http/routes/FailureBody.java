package dev.sheaf.streamapp.internal.http.routes;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Limits;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Command;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import dev.sheaf.streamapp.internal.http.call.HttpFailure;
import dev.sheaf.streamapp.internal.http.call.HttpJob;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parsed body of {@code POST /jobs/{id}/failure}.
 *
 * @param own how the run ended, apart from verdicts on items
 * @param retry the items that share that outcome; if there are verdicts, all unnamed items are done
 * @param reject the reason for each rejected item, by index
 */
record FailureBody(long token, Outcome own, BitSet retry, SortedMap<Integer, String> reject) {
  private static final List<String> FIELDS =
      List.of(
          "message",
          "error_type",
          "backtrace",
          "retry_at",
          "kill",
          "snooze",
          "throttle",
          "throttle_tenant",
          "retry_items",
          "reject_items",
          "token");

  /** A surrogate with no partner, which is how Python keeps a byte that it could not decode. */
  private static final Pattern HALF_A_CHARACTER = Pattern.compile("\\p{Cs}");

  /** Throws {@link Refusal}. */
  static FailureBody parse(JsonNode body, long now) {
    Fields fields = new Fields("", body, FIELDS);
    Outcome own = outcome(fields, now);
    BitSet retry = new BitSet();
    elements(fields, "retry_items").forEach(item -> retry.set(index("retry_items", item)));
    SortedMap<Integer, String> reject = new TreeMap<>();
    String message = Objects.requireNonNullElse(text(fields, "message"), "rejected");
    for (JsonNode item : elements(fields, "reject_items")) {
      String reason =
          item.isObject()
              ? text(new Fields("reject_items[]", item, List.of("index", "reason")), "reason")
              : null;
      int index = index("reject_items", item.isObject() ? item.get("index") : item);
      if (retry.get(index)) {
        throw fields.refuse("reject_items", "and retry_items both name item " + index);
      }
      reject.put(index, reason == null ? message : reason);
    }
    FailureBody report = new FailureBody(HttpJob.token(fields), own, retry, reject);
    if (!report.judgesItems() && (fields.has("retry_items") || fields.has("reject_items"))) {
      throw Refusal.of(
          "retry_items",
          "and reject_items name no item; leave them out to fail the whole job, or report success");
    }
    if (report.judgesItems() && report.token == Command.Finish.CURRENT_LEASE) {
      throw fields.refuse("token", "is required with item indexes: send the one that the job had");
    }
    return report;
  }

  boolean judgesItems() {
    return !retry.isEmpty() || !reject.isEmpty();
  }

  /**
   * The outcome for a batch of this many items. Throws {@link HttpFailure} if an index is past it.
   */
  Outcome outcomeFor(int items) {
    BitSet rejected = new BitSet();
    reject.keySet().forEach(rejected::set);
    int highest = Math.max(retry.length(), rejected.length()) - 1;
    if (highest >= items) {
      throw new HttpFailure(
          422, "there is no item " + highest + ": the job has " + items + ", counted from 0");
    }
    BitSet done = new BitSet();
    done.set(0, items);
    done.andNot(retry);
    done.andNot(rejected);
    // Items with no verdict share the outcome, so those to retry are the ones left unjudged.
    return own.with(new Verdicts(done, new BitSet(), rejected, List.copyOf(reject.values())));
  }

  private static Outcome outcome(Fields fields, long now) {
    JsonNode snooze = fields.get("snooze");
    boolean snoozes = snooze != null && (!snooze.isBoolean() || snooze.booleanValue());
    boolean kills = fields.flag("kill");
    long retryAt = fields.time("retry_at", 0);
    String message = text(fields, "message");
    String errorType = text(fields, "error_type");
    String backtrace = text(fields, "backtrace");
    boolean onlyTenant = fields.has("throttle_tenant");
    if (onlyTenant || fields.has("throttle")) {
      String throttle = onlyTenant ? "throttle_tenant" : "throttle";
      exclude(fields, throttle, "throttle", onlyTenant && fields.has("throttle"));
      exclude(fields, throttle, "snooze", snoozes);
      exclude(fields, throttle, "kill", kills);
      exclude(fields, throttle, "retry_at", fields.has("retry_at"));
      return Outcome.throttled(fields.duration(throttle, 0), onlyTenant);
    }
    if (snooze != null && snoozes) {
      exclude(fields, "snooze", "kill", kills);
      if (snooze.isBoolean() != (retryAt != 0)) {
        throw fields.refuse("snooze", "is either a duration, as in \"30s\", or true with retry_at");
      }
      return Outcome.snoozed(
          snooze.isBoolean() ? Math.max(0, retryAt - now) : fields.duration("snooze", 0));
    }
    if (message == null) {
      throw fields.refuse("message", "is required");
    }
    Failure failure = new Failure(message, errorType, backtrace);
    return kills ? Outcome.killed(failure) : Outcome.failed(failure, retryAt);
  }

  private static void exclude(Fields fields, String field, String other, boolean hasOther) {
    if (hasOther) {
      throw fields.refuse(field, "and " + other + " exclude each other");
    }
  }

  /**
   * Any value will do, since a worker passes on whatever was thrown: a list, such as a backtrace's
   * frames, becomes lines, and anything else its JSON.
   */
  private static @Nullable String text(Fields fields, String name) {
    JsonNode value = fields.get(name);
    if (value == null) {
      return null;
    }
    String text =
        (value.isArray() ? value.valueStream() : Stream.of(value))
            .map(part -> part.isTextual() ? part.textValue() : Json.text(part))
            .collect(Collectors.joining("\n"));
    return HALF_A_CHARACTER.matcher(text).replaceAll("\uFFFD");
  }

  private static JsonNode elements(Fields fields, String name) {
    JsonNode list = fields.get(name);
    if (list != null && !list.isArray()) {
      throw fields.refuse(name, "must be an array of item indexes, not " + Json.show(list));
    }
    return list == null ? Json.array() : list;
  }

  private static int index(String name, @Nullable JsonNode value) {
    Integer index = value == null ? null : Fields.itemIndex(value);
    if (index == null) {
      throw Refusal.of(
          name,
          "must hold item indexes from 0 to %d, not %s"
              .formatted(Limits.BATCH_LIMIT - 1, value == null ? "null" : Json.show(value)));
    }
    return index;
  }
}
