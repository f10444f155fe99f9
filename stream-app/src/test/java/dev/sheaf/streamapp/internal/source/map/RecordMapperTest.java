package dev.sheaf.streamapp.internal.source.map;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.protocol.internal.config.ConfigDocument;
import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordMapperTest {
  private static final byte[] NOT_TEXT = {-1};

  @Test
  void expressionSeesAllOfTheRecord() throws RegistryFailure {
    ConsumerRecord<byte[], byte[]> record =
        record(bytes("é"), bytes("\uFEFF[18446744073709551617, 1.10]\r\n"));
    record.headers().add("a", bytes("1")).add("a", bytes("2")).add("b", NOT_TEXT).add("c", null);

    assertThat(map("", "{v: ., $key, $headers, $timestamp, $topic, $partition, $offset}", record))
        .containsExactly(
            "{'v':[18446744073709551617,1.10],'key':'é','headers':{'a':'2','b':{'base64':'/w=='},'c':null},"
                + "'timestamp':1000,'topic':'t','partition':3,'offset':4294967296}");
  }

  @Test
  void eachOutputIsAnEnqueueAndNoneSkips() throws RegistryFailure {
    assertThat(map("", "{n: .[]}", record(null, bytes("[1,2]"))))
        .containsExactly("{'n':1}", "{'n':2}");
    assertThat(map("", "{n: .[]}", record(null, bytes("[]")))).isEmpty();
  }

  @Test
  void tombstoneIsSkippedUnlessItIsKept() throws RegistryFailure {
    assertThat(map("", "{v: .}", record(null, null))).isEmpty();
    assertThat(map("", "{v: .}", record(null, bytes("null")))).containsExactly("{'v':null}");
    assertThat(map("tombstones: keep,", "{v: ., $key}", record(null, null)))
        .containsExactly("{'v':null,'key':null}");
  }

  @Test
  void keyIsDecodedOnlyIfItIsRead() throws RegistryFailure {
    ConsumerRecord<byte[], byte[]> record = record(NOT_TEXT, bytes("1"));

    assertThat(map("format: text,", "{v: .}", record)).containsExactly("{'v':'1'}");
    assertThatThrownBy(() -> map("", "{$key}", record))
        .isInstanceOf(Refusal.class)
        .hasMessage("the record's key is not UTF-8 text");
  }

  @Test
  void missingRegistryIsNotTheRecordsFault() {
    assertThatThrownBy(() -> map("format: registry,", ".", record(null, new byte[5])))
        .isInstanceOf(RegistryFailure.class)
        .hasMessageContaining("--schema-registry");
  }

  @Test
  void floatsThatJsonLacksAreWrittenAsJqWritesThem() throws RegistryFailure {
    RegistryDecoder floats =
        framed -> Json.object().put("a", Double.NaN).put("b", Double.POSITIVE_INFINITY);

    assertThat(mapper("format: registry,", ".", floats).map(record(null, new byte[5])))
        .map(Json::read)
        .containsExactly(Json.read("{\"a\":null,\"b\":1.7976931348623157E308}"));
  }

  @ParameterizedTest
  @CsvSource({
    "'', the record's value is not JSON",
    "7b7d7b7d, the record's value is not JSON",
    "22c0af22, is not UTF-8",
    "00000000017b7d, which the format registry reads"
  })
  void valueThatIsNotOneJsonValueIsRefused(String hex, String cause) {
    assertThatThrownBy(() -> map("", "{}", record(null, HexFormat.of().parseHex(hex))))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      {}, error("no") => enqueue failed: no
      [{}] => add | .[]
      null => with select or empty
      range(10001) | {} => more than 10000 outputs
      {a: ("x" * 900000)} => the limit for one enqueue
      ("\\u0001" * 1e5) as $a | range(99) | {$a} => more than 16 MiB
      until(false; .) => 500,000 steps
      """)
  void expressionThatFailsRefusesTheWholeRecord(String expression, String cause) {
    assertThatThrownBy(() -> map("", expression, record(null, bytes("1"))))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining(cause);
  }

  @Test
  void largestRecordsFitTheBudget() throws RegistryFailure {
    byte[] rows = bytes("[" + "{\"id\":12345,\"name\":\"some product\"},".repeat(9_999) + "{}]");
    byte[] numbers = bytes("[" + "1,".repeat(400_000) + "1]");

    assertThat(map("", ".[] | {type: \"t\", payload: .}", record(null, rows))).hasSize(10_000);
    assertThat(map("", "{type: \"t\", payload: .}", record(null, numbers))).hasSize(1);
  }

  private static List<String> map(
      String fields, String expression, ConsumerRecord<byte[], byte[]> record)
      throws RegistryFailure {
    return mapper(fields, expression, RegistryDecoder.NONE).map(record).stream()
        .map(enqueue -> new String(enqueue, UTF_8).replace('"', '\''))
        .toList();
  }

  private static RecordMapper mapper(String fields, String expression, RegistryDecoder registry) {
    String yaml =
        "sources: {s: {topic: t, start: latest, %s enqueue: '%s'}}".formatted(fields, expression);
    return new RecordMapper(
        Configuration.of(ConfigDocument.parse(bytes(yaml))).sources().get("s"), registry);
  }

  private static ConsumerRecord<byte[], byte[]> record(byte[] key, byte[] value) {
    return new ConsumerRecord<>(
        "t",
        3,
        1L << 32,
        1_000,
        TimestampType.CREATE_TIME,
        0,
        0,
        key,
        value,
        new RecordHeaders(),
        Optional.empty());
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
