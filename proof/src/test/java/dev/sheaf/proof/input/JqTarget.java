package dev.sheaf.proof.input;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.engine.internal.fold.jq.JqBudget;
import dev.sheaf.engine.internal.fold.jq.JqException;
import dev.sheaf.engine.internal.fold.jq.JqProgram;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** Any expression is refused in one line, or gives the same storable JSON each time. */
public final class JqTarget {
  private static final String PAYLOAD =
      "{\"half\":\"\\uD800\",\"n\":3,\"ids\":[2,\"é😀\",1.10,null,[9007199254740993]],\"o\":{\"a\":{\"b\":true}}}";

  private JqTarget() {}

  public static void fuzzerTestOneInput(byte[] input) {
    String source = new String(input, StandardCharsets.UTF_8);
    assertThat(run(source)).isEqualTo(run(source));
  }

  static List<byte[]> seeds() {
    return Stream.of(
            "$existing | .n += 1 | .ids += $new.ids",
            "$existing | .[$new.half] = 1",
            "$new.ids | sort | unique | map(tostring) | join(\",\") | split(\",\")",
            "reduce $new.ids[] as $i ({}; .[$i | tojson] += 1) | with_entries(.value *= 2.5)",
            "def f($x): if $x > 0 then [f($x - 1)] else \"a\" * 3 end; f($new.n) | flatten",
            "$new | [paths] as [$p] | setpath($p; 1e308) | del(.ids[1:3], .o.a) | .n % 7",
            "label $out | foreach range(9) as $i (0; . + $i; if . > 5 then ., break $out else empty end)",
            "try error({a: \"\\($new.o)\"}) catch (.a | @base64 | explode | implode | .[2:-1]) // 0",
            "[limit(3; $new | ..)] | group_by(type) | tojson | fromjson | .[0][0] |= pow(2; 70)")
        .map(OneShard::utf8)
        .toList();
  }

  private static String run(String source) {
    JsonNode payload = Json.read(PAYLOAD);
    try {
      JsonNode result =
          JqProgram.compile(source).run(payload, payload, new JqBudget(JqBudget.STEPS_PER_RUN));
      JsonNode stored = Json.read(Json.bytes(result));
      assertThat(Json.nestsDeeperThan(stored, Json.MAX_NESTING)).isFalse();
      assertThat(Json.text(payload)).isEqualTo(PAYLOAD);
      return Json.text(stored);
    } catch (JqException e) {
      assertThat(e.getMessage()).isNotBlank().doesNotContain("\n");
      return e.getMessage();
    }
  }
}
