package dev.sheaf.streamapp.internal.http.call;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FormatTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        " | JSON",
        "*/* | JSON",
        "text/html | JSON",
        "Application/MsgPack | MSGPACK",
        "application/vnd.zizq.msgpack-stream | MSGPACK",
        "application/x-msgpack, */*;q=0.1 | MSGPACK",
        "application/msgpack;q=0.5, application/json | JSON",
        "application/msgpack;q=0 | JSON"
      })
  void acceptChoosesByQuality(String header, Format format) {
    assertThat(Format.accepted(header)).isEqualTo(format);
  }

  @ParameterizedTest
  @CsvSource({
    "81a16193c0c3a2c3a9, '{\"a\":[null,true,\"é\"]}'",
    "cfffffffffffffffff, 18446744073709551615",
    "d38000000000000000, -9223372036854775808",
    "cb3fb999999999999a, 0.1",
    "cb3ff0000000000000, 1.0",
    "cb8000000000000000, -0.0",
    "cb41678c29c0000000, 12345678.0",
    "cb44b52d02c7e14af6, 1.0E+23"
  })
  void messagePackAndJsonAgree(String hex, String json) {
    assertThat(Json.text(Format.MSGPACK.read(HexFormat.of().parseHex(hex)))).isEqualTo(json);
    assertThat(packed(json)).isEqualTo(hex);
  }

  @ParameterizedTest
  @CsvSource({
    "18446744073709551616, cb43f0000000000000",
    "0.10000000000000000000001, cb3fb999999999999a",
    "1e999, cb7fefffffffffffff"
  })
  void numberThatMessagePackCannotHoldBecomesTheNearestDouble(String json, String hex) {
    assertThat(packed(json)).isEqualTo(hex);
  }

  @ParameterizedTest
  @CsvSource({
    "db7fffffff61, ends in the middle",
    "dd7fffffff01, ends in the middle",
    "dbffffffff, malformed",
    "c1, malformed",
    "0101, more follows",
    "c40100, binary",
    "d40100, extension",
    "810101, not a string",
    "81c001, not a string",
    "82a16101a16102, is repeated",
    "a1ff, UTF-8",
    "cb7ff8000000000000, NaN"
  })
  void messagePackThatJsonCannotHoldIsRefused(String hex, String cause) {
    assertThatThrownBy(() -> Format.MSGPACK.read(HexFormat.of().parseHex(hex)))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }

  /** Each is {"m":"é" and a stray byte}, with binary for the string, or for the key too. */
  @ParameterizedTest
  @CsvSource({
    "MSGPACK, 81a16da3c3a9ff",
    "MSGPACK, 81a16dc403c3a9ff",
    "MSGPACK, 81c4016dc50003c3a9ff",
    "JSON, 7b226d223a22c3a9e2227d"
  })
  void anyBytesCanBeReadAsText(Format format, String hex) {
    byte[] body = HexFormat.of().parseHex(hex);
    assertThat(format.readAnyText(body)).isEqualTo(Json.object().put("m", "é\uFFFD"));
    assertThatThrownBy(() -> format.read(body)).isInstanceOf(Refusal.class);
  }

  @Test
  void streamFitsAnyAcceptThatMayMeanItsBytes() {
    assertThat(
            Arrays.asList(
                null,
                "",
                "*/*",
                "text/plain",
                "application/JSONL",
                "image/png, */*;q=.2",
                "application/vnd.zizq.msgpack-stream"))
        .noneMatch(Format::fitsNoStream);
    assertThat(List.of("application/x-nonsense", "image/png, application/xml"))
        .allMatch(Format::fitsNoStream);
  }

  @Test
  void endlessNestingIsRefused() {
    assertThatThrownBy(() -> Format.MSGPACK.read(HexFormat.of().parseHex("91".repeat(100_000))))
        .hasMessageContaining("nested too deeply");
  }

  @Test
  void messagePackThatWouldOutgrowTheLimitAsJsonIsRefused() {
    int nulCharacters = 6 << 20;
    byte[] body =
        ByteBuffer.allocate(5 + nulCharacters).put((byte) 0xdb).putInt(nulCharacters).array();
    assertThatThrownBy(() -> Format.MSGPACK.toJson(body))
        .hasMessageContainingAll("as JSON", "32 MiB");
  }

  /** As a payload travels: raw text inside a tree. */
  private static String packed(String json) {
    JsonNode raw = Json.MAPPER.getNodeFactory().rawValueNode(new RawValue(json));
    return HexFormat.of().formatHex(Format.MSGPACK.write(raw));
  }
}
