package dev.sheaf.engine.internal.fold.jq;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonOrder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Holds Sheaf's jq to recorded answers: jq 1.8.2's for folds and records, and jq 1.6's for the
 * language.
 */
class JqConformanceTest {
  private static final List<String> DIFFERENCES = List.of("$existing as [$a] ?// $a | $a");

  @Test
  void foldsDifferFromJqOnlyInTheKnownCases() {
    assertThat(Cases.lines("jq-folds.jsonl")).hasSize(147);
    Map<String, String> differences = differences("jq-folds.jsonl");
    assertThat(differences.keySet()).as("%s", differences).containsExactlyElementsOf(DIFFERENCES);
  }

  @Test
  void theLanguageBehavesAsInJq() {
    assertThat(differences("jq-language.jsonl")).isEmpty();
  }

  @Test
  void whatMapsRecordsBehavesAsInJq() {
    assertThat(differences("jq-records.jsonl")).isEmpty();
  }

  @Test
  void theManualNamesEveryDifference() throws IOException {
    assertThat(manual()).contains(DIFFERENCES).contains((147 - DIFFERENCES.size()) + " of 147");
  }

  @Test
  void theManualNamesEveryBuiltin() throws IOException {
    assertThat(manual())
        .contains(
            Cases.builtins().stream().map(name -> "`" + name.replaceAll("/.*", "`")).toList());
  }

  private static String manual() throws IOException {
    return Files.readString(Path.of("..", "docs", "jq.md"));
  }

  /** What Sheaf gave, by expression, wherever that is not what jq gave. */
  private static Map<String, String> differences(String file) {
    Map<String, String> differences = new LinkedHashMap<>();
    for (String line : Cases.lines(file)) {
      JsonNode example = Json.read(line);
      String source = example.get("expr").asText();
      JsonNode existing = Json.read(example.path("existing").asText("null"));
      JsonNode contribution = Json.read(example.path("new").asText("null"));
      String before = existing + " " + contribution;
      ArrayNode expected = Json.array();
      example.path("outputs").forEach(output -> expected.add(Json.read(output.asText())));
      try {
        JsonNode actual =
            Json.array()
                .addAll(
                    JqProgram.compile(source)
                        .outputs(existing, contribution, Cases.fullBudget(), 100));
        if (example.has("error")
            || JsonOrder.compare(actual, expected) != 0
            || !keysInOrder(actual).equals(keysInOrder(expected))) {
          differences.put(source, actual + " instead of " + expected);
        }
      } catch (JqException e) {
        if (!example.has("error")) {
          differences.put(source, e.getMessage());
        }
      }
      assertThat(existing + " " + contribution).as("the arguments of %s", source).isEqualTo(before);
    }
    return differences;
  }

  private static List<String> keysInOrder(JsonNode value) {
    List<String> keys = new ArrayList<>();
    value.fieldNames().forEachRemaining(keys::add);
    value.forEach(child -> keys.addAll(keysInOrder(child)));
    return keys;
  }
}
