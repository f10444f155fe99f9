package dev.sheaf.protocol.internal.cron;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.Fields;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Groups and entries as JSON. Reading checks their shape, and throws {@link Refusal}. It passes
 * over the times that an answer adds, so that an answer can be put again.
 */
public final class CronJson {
  private static final String NAME = "name";
  private static final String EXPRESSION = "expression";
  private static final String TIMEZONE = "timezone";
  private static final String PAUSED = "paused";
  private static final String PAUSED_AT = "paused_at";
  private static final String RESUMED_AT = "resumed_at";
  private static final String NEXT_AT = "next_enqueue_at";
  private static final String LAST_AT = "last_enqueue_at";
  private static final String ENTRIES = "entries";
  private static final String JOB = "job";
  private static final List<String> GROUP =
      List.of(ENTRIES, TIMEZONE, PAUSED, NAME, PAUSED_AT, RESUMED_AT);
  private static final List<String> ENTRY =
      List.of(NAME, EXPRESSION, JOB, TIMEZONE, PAUSED, NEXT_AT, LAST_AT, PAUSED_AT, RESUMED_AT);

  private CronJson() {}

  public static GroupDefinition readGroup(String name, JsonNode json) {
    Fields fields = fields("a group", json, GROUP);
    name(fields, name);
    JsonNode list = required(fields, ENTRIES, fields.get(ENTRIES));
    if (!list.isArray()) {
      throw fields.refuse(ENTRIES, "must be a list, not " + Json.show(list));
    }
    CronLimits.checkGroup(list.size(), 0);
    List<EntryDefinition> entries = new ArrayList<>();
    for (JsonNode entry : list) {
      try {
        entries.add(readEntry(null, entry));
      } catch (Refusal e) {
        throw GroupDefinition.inEntry(entries.size(), entry.path(NAME).textValue(), e);
      }
    }
    return new GroupDefinition(fields.text(TIMEZONE), paused(fields), entries);
  }

  /** If {@code name} is null, the JSON must have one. */
  public static EntryDefinition readEntry(@Nullable String name, JsonNode json) {
    Fields fields = fields("an entry", json, ENTRY);
    String named = name(fields, name);
    String expression = required(fields, EXPRESSION, fields.text(EXPRESSION));
    JsonNode job = required(fields, JOB, fields.get(JOB));
    if (!job.isObject()) {
      throw fields.refuse(JOB, "must be an enqueue, which is an object, not " + Json.show(job));
    }
    return new EntryDefinition(
        named, expression, fields.text(TIMEZONE), paused(fields), Json.text(job));
  }

  /** What a merge patch asks of the group, or of its {@code entry}. Only a group takes a zone. */
  public static CronCommand readPatch(String group, @Nullable String entry, JsonNode json) {
    Fields fields =
        fields("the body", json, entry == null ? List.of(PAUSED, TIMEZONE) : List.of(PAUSED));
    Boolean paused = paused(fields);
    if (entry == null && json.has(TIMEZONE)) {
      String zone = fields.text(TIMEZONE);
      Optional.ofNullable(zone).ifPresent(CronZones::named);
      return new CronCommand.SetZone(group, zone, paused);
    }
    return paused == null
        ? new CronCommand.Read(group, entry)
        : new CronCommand.SetPaused(group, entry, paused);
  }

  public static ObjectNode of(GroupView group) {
    ObjectNode json = Json.object().put(NAME, group.name());
    putZoneAndPause(json, group.timezone(), group.pause());
    json.putArray(ENTRIES).addAll(group.entries().stream().map(CronJson::of).toList());
    return json;
  }

  public static ObjectNode of(EntryView entry) {
    EntryDefinition definition = entry.definition();
    ObjectNode json =
        Json.object().put(NAME, definition.name()).put(EXPRESSION, definition.expression());
    putZoneAndPause(json, definition.timezone(), entry.pause());
    json.set(JOB, Json.read(definition.job()));
    putTime(json, NEXT_AT, entry.nextAt());
    putTime(json, LAST_AT, entry.lastAt());
    return json;
  }

  private static void putZoneAndPause(ObjectNode json, @Nullable String zone, PauseState pause) {
    if (zone != null) {
      json.put(TIMEZONE, zone);
    }
    json.put(PAUSED, pause.paused());
    putTime(json, PAUSED_AT, pause.pausedAt());
    putTime(json, RESUMED_AT, pause.resumedAt());
  }

  private static void putTime(ObjectNode json, String field, long time) {
    if (time != 0 && time != CronExpression.NEVER) {
      json.put(field, time);
    }
  }

  private static Fields fields(String what, JsonNode json, List<String> known) {
    if (!json.isObject()) {
      throw new Refusal(
          Refusal.Kind.INVALID,
          "",
          "%s must be an object with %s, not %s"
              .formatted(what, Json.quote(known.get(0)), Json.show(json)));
    }
    return new Fields("", json, known);
  }

  private static String name(Fields fields, @Nullable String expected) {
    String given = fields.text(NAME);
    if (expected != null && given != null && !given.equals(expected)) {
      throw fields.refuse(
          NAME, "is %s, but it is put as %s".formatted(Json.quote(given), Json.quote(expected)));
    }
    return expected != null ? expected : required(fields, NAME, given);
  }

  private static @Nullable Boolean paused(Fields fields) {
    return fields.has(PAUSED) ? fields.flag(PAUSED) : null;
  }

  private static <T> T required(Fields fields, String field, @Nullable T value) {
    if (value == null) {
      throw fields.refuse(field, "is required");
    }
    return value;
  }
}
