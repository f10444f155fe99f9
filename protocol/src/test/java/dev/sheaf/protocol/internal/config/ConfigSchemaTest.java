package dev.sheaf.protocol.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.sheaf.protocol.internal.enqueue.BatchParser;
import dev.sheaf.protocol.internal.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Holds the schema that editors use to the parser. */
class ConfigSchemaTest {
  private static final Path DOCS = Path.of("../docs");

  private static final String EVERY_FIELD =
      """
      types:
        list:
          queue: q
          max_latency: 1h
          tenant: {path: .account}
          retry_limit: 3
          backoff: {base_ms: 1, exponent: 2, jitter_ms: 3}
          retention: {completed_ms: 1, dead_ms: 2}
          idempotency_window: 1h30m
          batch: {limit: 9, path: .ids, dedup: true, sorted: true, bisect: true, key: {except: [.a]},
                  max_bytes: 99, max_delay: 1s, quiet: 1s, min_interval: PT1S}
          override: {queue: r, max_latency: 1h, retry_limit: 0, backoff: {},
                     batch: {limit: 1, max_bytes: 9, max_delay: 0}}
        latest: {batch: {limit: 9, dedup_by: .id}, tenant: acme}
        custom: {batch: {key: k, when: "true", fold: $new}}
        unique: {unique_key: {only: [.id]}, unique_while: active}
      queues:
        q:
          concurrency: 2
          rate: {jobs: 5, per: 1s, burst: 2}
          per_tenant: {concurrency: 1, rate: {items: 5, per: 1m}}
          tenants: {acme: {weight: 2, concurrency: 3, rate: {jobs: 1, per: 1d}}}
      sources:
        s: {topic: t, start: earliest, enqueue: ., format: registry, key_format: json, tombstones: keep, paused: true}
      """;

  private final JsonNode json =
      Json.read(Files.readAllBytes(DOCS.resolve("configuration.schema.json")));
  private final Schema schema =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7).getSchema(json);
  private final ObjectNode document =
      ConfigDocument.toTree(ConfigDocument.parse(EVERY_FIELD.getBytes(UTF_8)));

  ConfigSchemaTest() throws IOException {}

  @Test
  void schemaHasTheParsersFields() {
    Map.of(
            "type",
            TypeEntry.FIELDS,
            "type/properties/override",
            TypeOverride.FIELDS,
            "type/properties/override/properties/batch",
            TypeOverride.BATCH_FIELDS,
            "batch",
            BatchParser.FIELDS,
            "queue",
            QueueEntry.FIELDS,
            "queue/properties/per_tenant",
            QueueEntry.LIMIT,
            "queue/properties/tenants/additionalProperties",
            QueueEntry.TENANT,
            "source",
            SourceEntry.FIELDS,
            "rate",
            QueueEntry.RATE)
        .forEach(
            (place, fields) ->
                assertThat(json.at("/definitions/" + place + "/properties").properties())
                    .map(Map.Entry::getKey)
                    .containsExactlyInAnyOrderElementsOf(fields));
  }

  @Test
  void schemaAndParserAgreeOnEveryChangeOfOneField() {
    assertThat(schema.validate(document)).isEmpty();
    List<JsonNode> values = new ArrayList<>();
    Json.read("[-1, 0, 1, 1.5, true, null, [], \"\"]").forEach(values::add);
    for (JsonNode maximum : json.findValues("maximum").stream().distinct().toList()) {
      values.add(maximum);
      values.add(Json.read(String.valueOf(maximum.longValue() + 1)));
    }
    List<String> disagreements = new ArrayList<>();

    change("", document, values, disagreements);

    // A schema cannot compare durations. A number is a name in YAML, which an editor cannot know.
    assertThat(disagreements)
        .allMatch(
            change ->
                change.matches(
                    ".*(/per|/idempotency_window|list/max_latency) = 0|.*/(queue|topic) = [-.\\d]+"));
  }

  @Test
  void manualsExamplesAreValid() throws IOException {
    String page = Files.readString(DOCS.resolve("configuration.md"));
    assertThat(Pattern.compile("(?s)```yaml\n(.*?)```").matcher(page).results())
        .isNotEmpty()
        .map(block -> ConfigDocument.toTree(ConfigDocument.parse(block.group(1).getBytes(UTF_8))))
        .allSatisfy(example -> assertThat(schema.validate(example)).isEmpty());
  }

  private void change(String place, ObjectNode object, List<JsonNode> values, List<String> found) {
    object.put("unknown", 1);
    compare(place + "/unknown", found);
    object.remove("unknown");
    for (String field : object.properties().stream().map(Map.Entry::getKey).toList()) {
      JsonNode own = object.remove(field);
      compare(place + "/" + field + " is absent", found);
      for (JsonNode value : values) {
        object.set(field, value);
        compare(place + "/" + field + " = " + value, found);
      }
      object.set(field, own);
      if (own instanceof ObjectNode inner) {
        change(place + "/" + field, inner, values, found);
      }
    }
  }

  private void compare(String change, List<String> disagreements) {
    if (isParsed() != schema.validate(document).isEmpty()) {
      disagreements.add(change);
    }
  }

  private boolean isParsed() {
    try {
      ConfigDocument.parse(Json.bytes(document));
      return true;
    } catch (ConfigFault fault) {
      return false;
    }
  }
}
