package dev.sheaf.engine.internal.fold;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sheaf.protocol.internal.enqueue.BatchRule;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParsedPayloadTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "$existing | .n += $new.n",
        "$existing | .rows += $new.rows",
        "$existing | .rows |= .[1:]",
        "$existing * $new",
        "$new",
        "$existing | .by[$new.n | tostring] = $new",
        "$existing | del(.by) | .rows = []",
        "$existing | .rows |= reverse",
        "$existing | .by = (if .by | type == \"object\" then [nan, infinite] else {} end)",
        "$existing | .n = 1 / 3 + .n"
      })
  void foldsOnAKeptTreeGiveWhatFoldsOnTheStoredTextDo(String fold) {
    byte[] text = utf8("{\"n\":1.50,\"rows\":[{\"é\":\"\\n\"},[],2e3],\"by\":{}}");
    ObjectNode enqueue = Json.object().put("type", "t").put("payload", 0);
    enqueue.putObject("batch").put("key", "k").put("when", "true").put("fold", fold);
    byte[] json = Json.bytes(enqueue);
    BatchRule rule = EnqueueParser.parse(json, 0, json.length, 0).policy().batch();

    ParsedPayload kept = new ParsedPayload(text);
    for (int i = 0; i < 6; i++) {
      byte[] added = utf8("{\"n\":%d,\"rows\":[{\"\\\"🌾\":%d}]}".formatted(i % 4, i * 999));
      ParsedPayload fresh = new ParsedPayload(text);
      assertThat(new CustomFold(rule).fold(fresh, added)).isNull();
      assertThat(new CustomFold(rule).fold(kept, added)).isNull();
      text = fresh.write();
      assertThat(kept.size()).isEqualTo(text.length);
    }
    assertThat(kept.write()).isEqualTo(text);
  }

  private static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }
}
