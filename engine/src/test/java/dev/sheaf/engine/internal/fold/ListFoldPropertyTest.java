package dev.sheaf.engine.internal.fold;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.fold.jq.JqException;
import dev.sheaf.engine.internal.fold.jq.JqProgram;
import dev.sheaf.engine.internal.memory.MemoryService;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The list form never runs jq. It must still give what the jq that it shows would give. */
class ListFoldPropertyTest {
  private static final List<String> SCALARS =
      List.of(
          "null",
          "true",
          "false",
          "0",
          "-1",
          "1",
          "1.0",
          "1.10",
          "1.1",
          "1e2",
          "100",
          "1541815603606036480",
          "1541815603606036481",
          "1e45",
          "1" + "0".repeat(45),
          "\"\"",
          "\"a\"",
          "\"B\"",
          "\"1\"",
          "\"é\"",
          "\"\\uff5e\"",
          "\"😀\"",
          "\"" + "long".repeat(200) + "\"");
  private static final Map<String, String> SHAPES =
      new TreeMap<>(
          Map.of(
              ".",
              "%s",
              ".ids",
              "{\"z\":1,\"ids\":%s,\"a\":2}",
              ".a.b[1]",
              "{\"a\":{\"b\":[0,%s,2]}}",
              ".[\"odd.key\"]",
              "{\"odd.key\":%s}"));

  static LongStream seeds() {
    return LongStream.range(0, 200);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void listFormGivesWhatItsTemplatesGive(long seed) throws JqException {
    Random random = new Random(seed);
    String path = List.copyOf(SHAPES.keySet()).get(random.nextInt(SHAPES.size()));
    int limit = 3 + random.nextInt(30);
    ObjectNode enqueue = Json.object().put("type", "t");
    ObjectNode batch = enqueue.putObject("batch").put("path", path).put("limit", limit);
    int variant = random.nextInt(3);
    if (variant > 0) {
      batch.put(variant == 1 ? "dedup" : "sorted", true);
    }
    JsonNode empty = Json.read(SHAPES.get(path).formatted("[]"));

    MemoryService service = new MemoryService();
    List<JsonNode> expected = new ArrayList<>();
    for (int i = 0; i < 40; i++) {
      JsonNode payload =
          Json.read(SHAPES.get(path).formatted(list(random, 1 + random.nextInt(3), 2)));
      enqueue.set("payload", payload);
      BatchRule.Form jq = service.accept(Json.text(enqueue)).job().policy().batch().form();
      if (expected.isEmpty()
          || !run(jq.when(), expected.get(expected.size() - 1), payload).booleanValue()) {
        expected.add(empty);
      }
      expected.set(expected.size() - 1, run(jq.fold(), expected.get(expected.size() - 1), payload));
    }

    assertThat(service.runReady().stream().map(job -> Json.text(Json.read(job.payload()))))
        .isEqualTo(expected.stream().map(Json::text).toList());
  }

  private static JsonNode run(String jq, JsonNode existing, JsonNode added) throws JqException {
    return JqProgram.compile(jq).run(existing, added, new JqBudget(JqBudget.STEPS_PER_RUN));
  }

  private static String list(Random random, int length, int depth) {
    return Stream.generate(() -> value(random, depth))
        .limit(length)
        .collect(Collectors.joining(",", "[", "]"));
  }

  private static String value(Random random, int depth) {
    return switch (depth == 0 ? 9 : random.nextInt(10)) {
      case 0 -> list(random, random.nextInt(3), depth - 1);
      case 1 -> "{\"a\":" + value(random, depth - 1) + ",\"b\":1}";
      case 2 -> "{\"b\":1.0,\"a\":" + value(random, depth - 1) + "}";
      default -> SCALARS.get(random.nextInt(SCALARS.size()));
    };
  }
}
