package dev.sheaf.client.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.EnqueueParser;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.json.JsonPath;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Text must be written, refused and searched as a tree would be. */
class JsonTextTest {
  static Stream<String> payloads() {
    String mixed = "a\\n\\\"\\\\u\\/é\\u00e9\\u0041😀\\ud83d\\ude00\\ud800x\\udc00\\u001f";
    Stream<String> longStrings =
        // Each shift puts the end of the first piece at another place in the pattern.
        IntStream.range(0, 60)
            .mapToObj(
                shift -> "{\"a\":\"" + "x".repeat(shift) + mixed.repeat(1_300) + "\",\"b\":1}");
    return Stream.concat(
        longStrings,
        Stream.of(
            " { \"a\" : [ 1 , { } , [ ] , \"" + mixed + "\" ] ,\r\n\"" + mixed + "\": null } ",
            "[-0,-0.0,1e-06,1E+2,1.10,true,false,1e999999999," + "9".repeat(1_000) + "]",
            "[\"" + "😀x".repeat(40_000) + "\",\"" + "é".repeat(70_000) + "\"]",
            "{\"Aa\":1,\"BB\":{\"Aa\":2}}",
            "{\"Aa\":1,\"BB\":2,\"A\\u0061\":3}",
            "[{\"x\":{\"y\":1},\"y\":1,\"x\":2}]",
            "[".repeat(100) + "]".repeat(100),
            "[".repeat(101) + "]".repeat(101),
            "[" + "9".repeat(1_001) + "]",
            "[1e9999999999]",
            "[1,]",
            "{\"a\":tru}",
            " "));
  }

  @Test
  void textIsWrittenOrRefusedAsItsTreeIs() {
    assertThat(payloads())
        .allSatisfy(
            payload -> {
              byte[] utf8 = payload.getBytes(UTF_8);
              assertThat(fate(() -> JsonText.parse(utf8, 0).bytes()))
                  .isEqualTo(fate(() -> ByteBuffer.wrap(Json.bytes(checkedTree(utf8)))));
            });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"\\x\"", "\\u12\"", "\\u12", "\\", "", "\n\"", "\u00ff\"", "\u00c3\"", "\"1"})
  void faultAtTheEndOfALongStringIsRefused(String end) {
    byte[] text = ("\"" + "x".repeat(70_000) + end).getBytes(ISO_8859_1);

    assertThat(catchThrowableOfType(Refusal.class, () -> JsonText.parse(text, 0))).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".",
        ".a",
        ".a[0]",
        ".a[1].b",
        ".a[2]",
        ".a[3]",
        ".a.b",
        ".[0]",
        ".[\"é:,\\\"\"]",
        ".e[0]"
      })
  void pathFindsWhatItFindsInATree(String spelt) {
    JsonNode tree = Json.read("{\"é:,\\\"\":\"]\",\"a\":[\"[,\\\\\",{\"b\":[{}]},3],\"e\":[]}");
    JsonPath path = JsonPath.parse(spelt);
    JsonText found = JsonText.of(tree).find(path);

    assertThat(found == null ? null : found.tree()).isEqualTo(path.find(tree));
  }

  private static JsonNode checkedTree(byte[] utf8) {
    return EnqueueParser.payload(
        Json.object().set("payload", EnqueueParser.tree(utf8, 0, utf8.length)));
  }

  private static String fate(Supplier<ByteBuffer> write) {
    try {
      return UTF_8.decode(write.get()).toString();
    } catch (Refusal refusal) {
      return refusal.field() + ": " + refusal.getMessage();
    }
  }
}
