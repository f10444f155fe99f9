package dev.sheaf.protocol.internal.config;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.Suggestion;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Topics;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * An entry of {@code sources}: a topic, and how its records become enqueues. Two are equal if they
 * say the same.
 *
 * @param name fit to be a part of a consumer group's name
 * @param enqueue jq, which this module cannot compile; see {@link FoldCheck}
 */
public record SourceEntry(
    String name,
    String topic,
    Start start,
    String enqueue,
    RecordFormat format,
    RecordFormat keyFormat,
    boolean keepsTombstones,
    boolean paused) {
  static final List<String> FIELDS =
      List.of("topic", "start", "enqueue", "format", "key_format", "tombstones", "paused");

  private static final String STARTS = "earliest, latest, or a time such as 2026-01-31T09:00:00Z";

  /** How a record's key or value is written. */
  public enum RecordFormat {
    JSON,
    TEXT,
    /** Confluent's framing around JSON or Avro. */
    REGISTRY
  }

  /** Where a source begins to read, the first time. */
  public sealed interface Start {}

  /** An end of the topic. */
  public enum Edge implements Start {
    EARLIEST,
    LATEST
  }

  /** The first record whose timestamp is this or later. */
  public record At(long epochMs) implements Start {}

  /** Throws {@link Refusal}. */
  static SourceEntry read(String name, JsonNode entry) {
    try {
      Topics.checkPart("its name", name);
    } catch (IllegalArgumentException e) {
      throw Configuration.refuse(e.getMessage() + ", since it names a consumer group");
    }
    Fields fields = new Fields("", entry, FIELDS);
    return new SourceEntry(
        name,
        topic(fields),
        start(fields),
        expression(fields),
        format(fields, "format", "json"),
        format(fields, "key_format", "text"),
        choice(fields, "tombstones", "skip", List.of("skip", "keep")).equals("keep"),
        fields.flag("paused"));
  }

  public boolean startsAfter(long epochMs) {
    return start instanceof At at && at.epochMs() > epochMs;
  }

  public boolean usesRegistry() {
    return format == RecordFormat.REGISTRY || keyFormat == RecordFormat.REGISTRY;
  }

  /** Throws {@link Refusal} if the topic is one that no source of this namespace may read. */
  public void checkTopic(Topics topics) {
    if (topics.isPrivate(topic)) {
      throw Refusal.of(
          "topic",
          "%s is Sheaf's own; of those, a source may read only %s and %s"
              .formatted(Json.quote(topic), topics.dead(), topics.direct("<queue>")));
    }
  }

  private static String topic(Fields fields) {
    String topic = fields.text("topic");
    if (topic == null) {
      throw fields.refuse("topic", "is required: the name of the topic to read");
    }
    if (!Topics.isName(topic)) {
      throw fields.refuse("topic", Json.quote(topic) + Topics.NO_NAME);
    }
    return topic;
  }

  private static Start start(Fields fields) {
    JsonNode start = fields.get("start");
    if (start == null) {
      throw fields.refuse("start", "is required: " + STARTS);
    }
    if (!start.isTextual() || start.textValue().chars().noneMatch(Character::isDigit)) {
      return switch (start.asText()) {
        case "earliest" -> Edge.EARLIEST;
        case "latest" -> Edge.LATEST;
        default -> throw fields.refuse("start", "must be " + STARTS + ", not " + Json.show(start));
      };
    }
    return new At(fields.time("start", 0));
  }

  private static String expression(Fields fields) {
    JsonNode written = fields.get("enqueue");
    if (written != null && written.isContainerNode()) {
      throw fields.refuse(
          "enqueue",
          "is jq, so it must be a string; in YAML, write it on the lines below enqueue: |");
    }
    String expression = fields.text("enqueue");
    if (expression == null || expression.isBlank()) {
      throw fields.refuse(
          "enqueue", "is required: jq that makes an enqueue, such as {type: \"load\", payload: .}");
    }
    return expression;
  }

  private static RecordFormat format(Fields fields, String field, String absent) {
    String format = choice(fields, field, absent, List.of("json", "text", "registry"));
    return RecordFormat.valueOf(format.toUpperCase(Locale.ROOT));
  }

  private static String choice(Fields fields, String field, String absent, List<String> choices) {
    String text = Objects.requireNonNullElse(fields.text(field), absent);
    if (choices.contains(text)) {
      return text;
    }
    String advice =
        switch (text.toLowerCase(Locale.ROOT)) {
          case "avro" -> "Avro is read with registry";
          case "protobuf" -> "Sheaf does not read Protobuf";
          default -> Suggestion.of(text, choices, "choices", Json::quote);
        };
    throw fields.refuse(field, "cannot be " + Json.quote(text) + "; " + advice);
  }
}
