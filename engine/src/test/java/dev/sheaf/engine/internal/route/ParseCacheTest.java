package dev.sheaf.engine.internal.route;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.protocol.internal.config.Configuration;
import dev.sheaf.protocol.internal.enqueue.Payload;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.enqueue.ValidEnqueue;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParseCacheTest {
  private static final long NOW = 1_800_000_000_000L;

  private static final String TRACE = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";

  /** Each has # where its list is. */
  private static final List<String> SURROUNDS =
      """
      {"type":"t","payload":#,"batch":{"limit":2}}
      {"type":"t","payload":{"a":1.10,"ids":#,"z":"é"},"batch":{"limit":1,"path":".ids","dedup":true}}
      { "batch": {"limit": 9, "path": ".ids", "key": {"except": [".n"]}}, "type": "t", "payload": {"ids" : # , "n": 1} }
      {"type":"t","payload":{"decoy":["seed"],"ids":#},"batch":{"limit":9,"path":".ids"},"order_key":"k"}
      {"type":"t","payload":{"s":"[\\"","x":{"ids":0},"ids":#},"batch":{"limit":9,"path":".ids"}}
      {"idempotency_key":"k1","type":"t","payload":#,"batch":{"limit":2}}
      {"type":"t","payload":#,"batch":{"limit":2,"dedup_by":"."},"idempotency_key": "k1","idempotency_window":"1h"}
      {"type":"t","payload":{"idempotency_key":"inner","ids":#},"batch":{"limit":9,"path":".ids"}}
      {"type":"t","payload":{"m":[0,{"ids":#}]},"batch":{"limit":9,"path":".m[1].ids"}}
      {"type":"t","payload":{"idsOf":7,"ids":#},"batch":{"limit":9,"path":".ids"},"tenant":{"path":".idsOf"}}
      {"traceparent":"TRACE","type":"t","payload":#,"batch":{"limit":2},"idempotency_key":"k1"}
      {"type":"t","payload":#,"batch":{"limit":2},"idempotency_key":"k1","traceparent": "TRACE"}
      {"type":"t","payload":{"traceparent":"TRACE","ids":#},"batch":{"limit":9,"path":".ids"}}
      {"type":"t","payload":#}
      {"type":"t","payload":#,"batch":{"limit":2},"run_at":1900000000000}
      {"type":"t","payload":#,"ready_at":"2027-01-15T08:00:01Z","order_key":null,"tenant":17}
      {"type":"t","payload":#,"batch":{"limit":2,"key":"own"},"tenant":"acme","order_key":"o"}
      {"type":"t","payload":#,"batch":{"limit":2,"key":{"only":["."]}}}
      {"type":"t","payload":{"b":[0,{"x":#,"y":2},3],"a":1},"unique_key":{"only":[".b[1].x[1]",".a",".c"]}}
      {"type":"t","payload":{"b":#,"b!":1,"é":2,"a":[1,2]},"unique_key":{"except":[".b[0]",".a[1]"]}}
      {"type":"t","payload":#,"unique_key":{"except":["."]},"unique_while":"active"}
      {"type":"t","payload":#,"unique_key":{"only":[".[1]"]}}
      {"type":"t","payload":#,"unique_key":"u1"}
      {"type":"t","payload":#,"batch":{"limit":2,"key":null},"tenant":{"path":".[0]"}}
      {"type":"t","payload":{"n":#},"batch":{"key":{},"when":"true","fold":"$new"}}
      """
          .replace("TRACE", TRACE)
          .lines()
          .toList();

  private static final List<String> LISTS =
      List.of(
          "[]",
          "[ ]",
          "[\"a\"]",
          "[\"\",\"a/b\",12]",
          "[\"a\", \"b\"]",
          "[\"\\u0041\\\"]\"]",
          "[\"é😀\"]",
          "[\"\u007f\"]",
          "[0,-0,-1,1.10,1e3,-0.0,1e-06]",
          "[123456789012345678901234567890]",
          "[{\"b\":[1],\"a\":null},[true]]",
          "[01]",
          "[1,]",
          "[,]",
          "[1 2]",
          "[\"a\"\"b\"]",
          "[\"\t\"]",
          "[\"a]",
          "[{\"a\":1,\"a\":2}]",
          "[1]]",
          "[[1]",
          "[1},{2]",
          "7",
          "[null]",
          "[\"\\ud83d\\ude00\\u00e9\\/\\b\\f\\n\\r\\t\\\\\\u000a\\u0022\\u2028\\uFFFF\"]",
          "[\"\\ud83d\"]",
          "[\"\\ude00\\ud83d\"]",
          "[\"\\u001f\\u0000\"]",
          "[{\"a\":1,\"\\u0061\":2}]",
          "[{\"\\n\":1,\"A\":2,\"\":3}]",
          "[{\"￿\":1,\"😀\":2}]",
          "[1E+5,0e0,-0e-1,0.0000001,100.00,1e99999,1e9999999999]",
          "[7.0,\"x\"]",
          "[1.]",
          "[-]",
          "[tru]",
          "[1]\0",
          "[{\"idempotency_key\":\"item\"}]",
          "[1],\"ids\":[2]",
          "[" + "9".repeat(1_001) + "]",
          "[" + "1,".repeat(1_500) + "1]",
          "[\"" + "x".repeat(900_000) + "\"]",
          nested(97),
          nested(98),
          nested(99),
          nested(100),
          nested(101));

  private ConfiguredParser parser = new ConfiguredParser(Configuration.NONE, Set.of());

  @Test
  void anyListInAKnownSurroundGetsTheParsersVerdict() {
    for (String surround : SURROUNDS) {
      teach(surround);
      assertThat(recalled(surround.replace("#", "[\"other\"]"))).as(surround).isNotNull();
      LISTS.forEach(list -> assertSameVerdict(surround.replace("#", list)));
    }
  }

  @Test
  void anyChangedByteGetsTheParsersVerdict() {
    for (String surround : SURROUNDS) {
      teach(surround);
      String text = surround.replace("#", "[\"seed\",12]");
      for (int at = 0; at < text.length(); at++) {
        for (String other : List.of("", "0", "x", "\"", "\\", "[", "]", ",", " ")) {
          assertSameVerdict(text.substring(0, at) + other + text.substring(at + 1));
        }
      }
    }
  }

  @Test
  void anyJumbleOfTokensGetsTheParsersVerdict() {
    List<String> tokens =
        List.of(
            "\"a\"", "\"a\"", "17", "17", ",", ",", ",", "0", "-", ".5", "e3", "\"", "\\", "[", "]",
            "{\"k\":", "}", " ", "é", "null");
    Random random = new Random(1);
    int recalled = 0;
    for (String surround : SURROUNDS) {
      teach(surround);
      for (int i = 0; i < 2_000; i++) {
        String list =
            random
                .ints(random.nextInt(6), 0, tokens.size())
                .mapToObj(tokens::get)
                .collect(Collectors.joining("", "[", "]"));
        assertSameVerdict(surround.replace("#", list));
        recalled += recalled(surround.replace("#", list)) != null ? 1 : 0;
      }
    }
    assertThat(recalled).isGreaterThan(1_000);
  }

  @Test
  void anyBytesInAStringGetTheParsersVerdict() {
    String surround = "{\"type\":\"t\",\"payload\":#,\"unique_key\":{}}";
    teach(surround);
    byte[] edges = HexFormat.of().parseHex("001f20225c617f808f909fa0bfc0c1c2dfe0edeff0f4f5ff");
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      byte[] record = inRecord(surround.replace("#", "\"" + "x".repeat(20) + "\""));
      int from = surround.indexOf('#') + 2 + random.nextInt(16);
      for (int at = from + random.nextInt(4); at >= from; at--) {
        record[at] = edges[random.nextInt(edges.length)];
      }
      assertSameVerdict(record);
    }
  }

  @Test
  void newKeysAndTextAsPythonWritesItNeedNoParser() {
    String surround =
        "{'type': 't', 'payload': {'user': 'USER', 'ids': #}, 'batch': {'limit': 9, 'path': '.ids'}, 'tenant': 'USER'}"
            .replace('\'', '"');
    teach(surround);
    String text =
        surround.replace("USER", "Zo\\u00eb").replace("#", "[{\"n\": 1.5, \"s\": \"\\n\"}]");

    assertThat(recalled(text).policy().tenant()).isEqualTo("Zoë");
    assertSameVerdict(text);
  }

  @Test
  void idempotencyKeyMayVary() {
    String surround =
        "{\"type\":\"t\",\"payload\":#,\"batch\":{\"limit\":3},\"idempotency_key\":\"KEY\"}";
    teach(surround);

    assertThat(recalled(surround.replace("#", "[1]").replace("KEY", "other")).idempotency().key())
        .isEqualTo("other");
    for (String key : List.of("", "é", "a\\u0041", "k".repeat(255), "k".repeat(256))) {
      assertSameVerdict(surround.replace("#", "[1]").replace("KEY", key));
      assertSameVerdict(
          surround.replace("#", "[{\"idempotency_key\":\"item\"}]").replace("KEY", key));
    }
    String inner =
        "{\"type\":\"t\",\"payload\":{\"idempotency_key\":\"KEY\",\"a\":#},\"batch\":{\"limit\":3,\"path\":\".a\"},\"idempotency_key\":\"own\"}";
    teach(inner);
    assertSameVerdict(inner.replace("#", "[1]").replace("KEY", "other"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "batch: {limit: 9, path: .ids}, queue: q, tenant: {path: .of}, idempotency_window: 1h",
        "batch: {limit: 9, path: .ids, dedup_by: .}, override: {max_latency: 1s}",
        "batch: {limit: 9, path: .ids}, override: {batch: {limit: 1, max_bytes: 20}}"
      })
  void batchThatComesFromADefaultIsKnownToo(String entry) {
    parser = ConfiguredParserTest.parserOf(entry);
    for (String key : List.of("", ",\"idempotency_key\":\"k\"")) {
      String surround = "{\"type\":\"t\",\"payload\":{\"of\":7,\"ids\":#}" + key + "}";
      teach(surround);
      assertThat(recalled(surround.replace("#", "[\"other\"]"))).isNotNull();
      // The longest list loosens the override, which must not be learnt for the next.
      LISTS.forEach(list -> assertSameVerdict(surround.replace("#", list)));
      assertSameVerdict(surround.replace("#", "[1]"));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "batch: {limit: 2}, tenant: {path: '.[0]'}",
        "batch: {limit: 2, key: {only: [.]}}",
        "batch: {limit: 2, key: fixed}, tenant: acme",
        "unique_key: {only: ['.[0]']}"
      })
  void defaultMayDependOnTheList(String entry) {
    parser = ConfiguredParserTest.parserOf(entry);
    teach("{\"type\":\"t\",\"payload\":#}");
    assertThat(recalled("{\"type\":\"t\",\"payload\":[\"other\"]}")).isNotNull();
    LISTS.forEach(list -> assertSameVerdict("{\"type\":\"t\",\"payload\":" + list + "}"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'type':'t','payload':#,'batch':{'limit':4},'traceparent':'TRACE'}",
        "{'traceparent':'TRACE','idempotency_key':'KEY','type':'t','payload':#,'batch':{'limit':4}}",
        "{'idempotency_key':'KEY','type':'t','payload':#,'batch':{'limit':4},'traceparent':'TRACE'}"
      })
  void traceContextMayVaryWhateverTheItemsHold(String text) {
    String surround = text.replace('\'', '"');
    teach(surround.replace("TRACE", TRACE));
    String other = TRACE.replace("b7", "c8");
    String items = "[{\"traceparent\":\"" + TRACE + "\",\"idempotency_key\":\"item\"}]";
    String sent = surround.replace("#", items).replace("KEY", "a longer key");

    assertThat(recalled(sent.replace("TRACE", other)).traceparent()).hasToString(other);
    for (String context :
        List.of(
            other,
            "",
            "x",
            TRACE + "-a",
            "01" + TRACE.substring(2) + "-a",
            TRACE.replace('b', 'B'))) {
      assertSameVerdict(sent.replace("TRACE", context));
    }
  }

  @Test
  void traceContextInThePayloadIsPartOfTheKey() {
    for (String own :
        List.of(
            "",
            ",'traceparent':null",
            ",'traceparent':'" + TRACE + "'",
            ",'idempotency_key':'k'")) {
      String surround =
          ("{'type':'t','payload':{'traceparent':'INNER','a':#},'batch':{'limit':3,'path':'.a'}"
                  + own
                  + "}")
              .replace('\'', '"');
      teach(surround.replace("INNER", TRACE));
      assertSameVerdict(surround.replace("#", "[1]").replace("INNER", TRACE.replace("b7", "c8")));
    }
  }

  @Test
  void eachConfigurationKeepsWhatWasLearntUnderIt() {
    String surround = "{\"type\":\"t\",\"payload\":#,\"batch\":{\"limit\":7}}";
    Map<String, ConfiguredParser> byQueue =
        Map.of(
            "default", parser,
            "a", ConfiguredParserTest.parserOf("queue: a"),
            "b", ConfiguredParserTest.parserOf("queue: b"));
    for (ConfiguredParser each : byQueue.values()) {
      parser = each;
      teach(surround);
    }

    byQueue.forEach(
        (queue, each) -> {
          parser = each;
          assertThat(recalled(surround.replace("#", "[1]")).policy().queue()).isEqualTo(queue);
        });
  }

  private ParseCache cache() {
    return new ParseCache(() -> parser);
  }

  private void teach(String surround) {
    byte[] record = inRecord(surround.replace("#", "[\"seed\"]"));
    cache().parse(record, 1, record.length - 2, NOW - 5);
  }

  private ValidEnqueue recalled(String text) {
    byte[] record = inRecord(text);
    return cache().recall(record, 1, record.length - 2, NOW);
  }

  private void assertSameVerdict(String text) {
    assertSameVerdict(inRecord(text));
  }

  private void assertSameVerdict(byte[] record) {
    assertThat(verdict(() -> cache().parse(record, 1, record.length - 2, NOW)))
        .as(() -> new String(record, StandardCharsets.UTF_8))
        .isEqualTo(verdict(() -> parser.parse(record, 1, record.length - 2, NOW)));
  }

  private static List<Object> verdict(Supplier<ValidEnqueue> parse) {
    try {
      ValidEnqueue enqueue = parse.get();
      return List.of(
          enqueue.policy(),
          enqueue.runAt(),
          enqueue.future(),
          Optional.ofNullable(enqueue.idempotency()),
          Optional.ofNullable(enqueue.traceparent()),
          ByteBuffer.wrap(enqueue.payload().json()),
          enqueue.payload() instanceof Payload.Listed listed
              ? listed.items().stream().map(ByteBuffer::wrap).toList()
              : "whole");
    } catch (Refusal refusal) {
      return List.of(refusal.getMessage());
    }
  }

  private static byte[] inRecord(String enqueue) {
    return ("[" + enqueue + "]").getBytes(StandardCharsets.UTF_8);
  }

  private static String nested(int levels) {
    return "[".repeat(levels) + "]".repeat(levels);
  }
}
