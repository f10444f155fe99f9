package dev.sheaf.client.internal.bind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class LongTextParserTest {
  @Test
  void treeIsTheUsualOneWhereverAPieceEnds() {
    String hard = "é😀\\\\\\\"\\ud83d\\ude00\\n€";
    for (int before = 0; before < 40; before++) {
      String text = "x".repeat(LongTextParser.PIECE_BYTES - before) + hard;
      for (String json :
          List.of("\"%s\"", "{\"a\":\"%s\",\"b\":[1e-06,\"\",\"%1$s%1$s\",\"é\"],\"c\":null}")) {
        byte[] utf8 = json.formatted(text).getBytes(UTF_8);

        assertThat(Json.bytes(LongTextParser.tree(utf8))).isEqualTo(Json.bytes(Json.read(utf8)));
      }
    }
  }

  record Export(String text, List<BigDecimal> prices, double zero, JsonNode extra) {}

  @Test
  void bindsWhatTheTreeWould() {
    String text = "é\\n".repeat(LongTextParser.PIECE_BYTES);
    byte[] json =
        ("{\"text\":\"" + text + "\",\"prices\":[1.10,1e3],\"zero\":-0.0,\"extra\":{\"a\":[2.50]}}")
            .getBytes(StandardCharsets.UTF_8);

    assertThat(Binding.readLarge(Binding.DEFAULT_MAPPER, json, Export.class))
        .isEqualTo(Binding.read(Binding.DEFAULT_MAPPER, Json.read(json), Export.class));
  }
}
