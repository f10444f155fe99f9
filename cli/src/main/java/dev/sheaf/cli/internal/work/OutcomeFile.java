package dev.sheaf.cli.internal.work;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.cli.internal.console.Words;
import dev.sheaf.cli.internal.input.TextFile;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonFault;
import dev.sheaf.protocol.internal.wire.Failure;
import dev.sheaf.protocol.internal.wire.JobView;
import dev.sheaf.protocol.internal.wire.Outcome;
import dev.sheaf.protocol.internal.wire.Verdicts;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What a program wrote to {@code $SHEAF_OUTCOME}. A file that is absent or blank says nothing. */
final class OutcomeFile {
  private static final int MAX_BYTES = 32 << 20;
  private static final List<String> FIELDS =
      List.of(
          "done",
          "retry",
          "reject",
          "snooze",
          "throttle",
          "throttle_tenant",
          "retry_at",
          "kill",
          "message");

  private final Fields fields;
  private final JobView job;

  private OutcomeFile(JsonNode json, JobView job) {
    if (!json.isObject()) {
      throw new IllegalArgumentException("it must hold a JSON object, not " + Json.show(json));
    }
    this.fields = new Fields("", json, FIELDS);
    this.job = job;
  }

  /** Amends the outcome that the exit status gave. A malformed file fails the whole job. */
  static Outcome apply(Path file, JobView job, Outcome own) {
    try {
      String text = read(file);
      byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
      return text.isBlank()
          ? own
          : new OutcomeFile(Json.parse(utf8, 0, utf8.length), job).amend(own);
    } catch (JsonFault e) {
      return malformed("it is not one JSON object: " + e.getMessage(), own);
    } catch (IOException e) {
      return malformed(Words.cause(e), own);
    } catch (Refusal | IllegalArgumentException e) {
      return malformed(String.valueOf(e.getMessage()), own);
    }
  }

  private static String read(Path file) throws IOException {
    if (!Files.exists(file)) {
      return "";
    }
    if (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES) {
      throw new IOException("it must be a regular file of at most " + MAX_BYTES + " bytes");
    }
    // A stray byte in a reason becomes U+FFFD: refusing the file would run its done items again.
    return TextFile.read(file, StandardCharsets.UTF_8);
  }

  private static Outcome malformed(String cause, Outcome own) {
    String also = own.failure() == null ? "" : "; " + own.failure().message();
    return Outcome.failed(
        new Failure("$SHEAF_OUTCOME is malformed: " + cause + also, "outcome", null));
  }

  private Outcome amend(Outcome own) {
    String message = fields.text("message");
    boolean kill = fields.flag("kill");
    List<String> named =
        Stream.of("snooze", "throttle", "throttle_tenant", "retry_at", "kill")
            .filter(field -> field.equals("kill") ? kill : fields.has(field))
            .toList();
    if (named.size() > 1) {
      throw new IllegalArgumentException("it may have only one of " + String.join(" and ", named));
    }
    Verdicts verdicts = verdicts(Objects.requireNonNullElse(message, "rejected by the command"));
    if (fields.has("snooze")) {
      return Outcome.snoozed(fields.duration("snooze", 0)).with(verdicts);
    }
    if (fields.has("throttle") || fields.has("throttle_tenant")) {
      return Outcome.throttled(fields.duration(named.get(0), 0), fields.has("throttle_tenant"))
          .with(verdicts);
    }
    Failure failure = own.failure();
    if (message != null) {
      failure = new Failure(message, null, failure == null ? null : failure.message());
    } else if (failure == null) {
      failure = Failure.of(kill ? "killed by the command" : "the command asked for a retry");
    }
    if (kill) {
      return Outcome.killed(failure).with(verdicts);
    }
    if (fields.has("retry_at")) {
      return Outcome.failed(failure, Math.max(1, fields.time("retry_at", 0))).with(verdicts);
    }
    boolean fails = own.kind() == Outcome.Kind.FAILED || !verdicts.retry().isEmpty();
    return new Outcome(own.kind(), own.time(), fails ? failure : null, verdicts, own.runMs());
  }

  private Verdicts verdicts(String defaultReason) {
    SortedMap<Integer, String> reasons = new TreeMap<>();
    BitSet reject = new BitSet();
    for (JsonNode element : list("reject")) {
      JsonNode index = element;
      String reason = null;
      if (element.isObject()) {
        reason = new Fields("reject", element, List.of("index", "reason")).text("reason");
        index = element.has("index") ? element.get("index") : element;
      }
      int item = index("reject", index);
      reject.set(item);
      reasons.put(item, Objects.requireNonNullElse(reason, defaultReason));
    }
    Verdicts verdicts =
        new Verdicts(indexes("done"), indexes("retry"), reject, List.copyOf(reasons.values()));
    String problem = verdicts.problemWith(job.policy(), job.items());
    if (problem != null) {
      throw new IllegalArgumentException(problem);
    }
    return verdicts;
  }

  private BitSet indexes(String field) {
    BitSet set = new BitSet();
    list(field).forEach(element -> set.set(index(field, element)));
    return set;
  }

  private JsonNode list(String field) {
    JsonNode list = Objects.requireNonNullElseGet(fields.get(field), Json::array);
    if (!list.isArray()) {
      throw Refusal.of(field, "must be a list of indexes, not " + Json.show(list));
    }
    return list;
  }

  private static int index(String field, JsonNode value) {
    Integer index = Fields.itemIndex(value);
    if (index == null) {
      throw Refusal.of(
          field, "holds " + Json.show(value) + ", which is not an item's index from 0");
    }
    return index;
  }
}
