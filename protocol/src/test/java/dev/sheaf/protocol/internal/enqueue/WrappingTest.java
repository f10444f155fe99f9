package dev.sheaf.protocol.internal.enqueue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.sheaf.protocol.internal.json.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WrappingTest {
  private static final String ENQUEUE = "{\"type\":\"t\",\"payload\":1}";
  private static final String GUID = "0123456789abcdef0123456789abcdef";

  /** The types of a record's enqueues, read as the router reads them. */
  private static List<String> read(byte[] record) {
    return RecordSplitter.split(record).stream()
        .map(span -> EnqueueParser.parse(record, span.offset(), span.length(), 1).policy().type())
        .toList();
  }

  private static byte[] record(String hex, String text) {
    byte[] prefix = HexFormat.of().parseHex(hex);
    byte[] rest = text.getBytes(UTF_8);
    return ByteBuffer.allocate(prefix.length + rest.length).put(prefix).put(rest).array();
  }

  private static void assertRefused(byte[] record, String cause) {
    assertThatThrownBy(() -> read(record)).isInstanceOf(Refusal.class).hasMessageContaining(cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "efbbbf",
        "0000000007",
        "00000186a1",
        "000000007b",
        "0000007b22",
        "000000000000000007",
        "01" + GUID,
        "0300" + GUID
      })
  void aPrefixBeforeJsonIsSkipped(String hex) {
    assertThat(read(record(hex, ENQUEUE))).containsExactly("t");
    assertThat(read(record(hex, "[\n" + ENQUEUE + "," + ENQUEUE + "]"))).containsExactly("t", "t");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "00000000070274 | schema registry's framing around Avro, Protobuf",
        "0000000007000a0174 | schema registry's framing around Avro, Protobuf",
        "0305" + GUID + "789c | turn its compression off",
        "4f626a0104 | is Avro",
        "c3010102030405060708 | is Avro",
        "0a01741001 | binary data, such as Avro or Protobuf",
        "82a474797065a174 | MessagePack",
        "8004951b00 | pickle",
        "28b52ffd2018 | zstd",
        "04224d1860 | LZ4",
        "82534e4150505900 | Snappy",
        "7b2274797065223a22e9227d | not valid UTF-8"
      })
  void otherBytesAreNamed(String hex, String cause) {
    assertRefused(record(hex, ""), cause);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"UTF-16", "UTF-16LE", "UTF-16BE", "x-UTF-16LE-BOM", "UTF-32LE", "UTF-32BE"})
  void anotherEncodingIsNamed(String encoding) throws IOException {
    assertRefused(ENQUEUE.getBytes(encoding), "UTF-16 or UTF-32 text; send UTF-8");
    assertRefused(("[" + ENQUEUE + "]").getBytes(encoding), "UTF-16 or UTF-32 text; send UTF-8");
  }

  @Test
  void whatJavasOwnStreamsWriteIsNamed() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(ENQUEUE.getBytes(UTF_8));
    }
    assertRefused(bytes.toByteArray(), "compressed with gzip; send it uncompressed");
    bytes.reset();
    try (OutputStream out = new DeflaterOutputStream(bytes)) {
      out.write(ENQUEUE.getBytes(UTF_8));
    }
    assertRefused(bytes.toByteArray(), "compressed with zlib");
    bytes.reset();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(ENQUEUE);
    }
    assertRefused(bytes.toByteArray(), "a serialized Java object");
  }

  @Test
  void jsonAroundAnEnqueueIsNamed() {
    String twice = Json.text(TextNode.valueOf(ENQUEUE));
    assertRefused(record("", twice), "encoded twice");
    assertRefused(record("", "[" + twice + "]"), "encoded twice");
    assertRefused(
        record("", '"' + Base64.getEncoder().encodeToString(record("", ENQUEUE)) + '"'), "Base64");
    assertRefused(
        record("", "{\"schema\":null,\"payload\":" + ENQUEUE + "}"), "schemas.enable=false");
    assertRefused(
        record("", "{\"specversion\":\"1.0\",\"type\":\"e\",\"data\":" + ENQUEUE + "}"),
        "CloudEvents");
    assertRefused(record("", "{\"jobs\":[" + ENQUEUE + "]}"), "POST /jobs/bulk");
    assertRefused(
        record("", "{\"type\":\"t\",\"payload\":1,\"schema\":1}"), "unknown field \"schema\"");
  }
}
