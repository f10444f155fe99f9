package dev.sheaf.protocol.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class WholeCharactersTest {
  private static final List<String> PIECES =
      List.of("a", "é", "\"", "\\", "\n", "\u0001", "\u007f", "\uffff", "😀", "\ud83d", "\ude00");

  @Test
  void pairsAreWrittenWholeAndHalvesEscaped() {
    assertThat(Json.text(Json.object().put("😀\n", "a😀\ud83d\"")))
        .isEqualTo("{\"😀\\n\":\"a😀\\uD83D\\\"\"}");
  }

  /** Long texts too, since Jackson writes them in segments that may end within a pair. */
  @Test
  void itWritesTheSameBytesAsTheMapperOfThisJackson() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 300; round++) {
      StringBuilder text = new StringBuilder();
      random
          .ints(random.nextInt(round % 10 == 0 ? 20_000 : 10), 0, PIECES.size())
          .forEach(piece -> text.append(PIECES.get(piece)));
      ByteArrayOutputStream own = new ByteArrayOutputStream();
      ByteArrayOutputStream mappers = new ByteArrayOutputStream();

      write(new WholeCharacters(new JsonFactory().createGenerator(own)), text.toString());
      write(Json.MAPPER.createGenerator(mappers), text.toString());

      assertThat(own.toString(UTF_8)).isEqualTo(mappers.toString(UTF_8));
    }
  }

  private static void write(JsonGenerator json, String text) throws IOException {
    try (json) {
      json.writeStartObject();
      json.writeStringField(text, text);
      json.writeFieldName("chars");
      json.writeString(("." + text).toCharArray(), 1, text.length());
      json.writeEndObject();
    }
  }
}
