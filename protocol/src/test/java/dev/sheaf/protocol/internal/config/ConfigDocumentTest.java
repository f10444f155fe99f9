package dev.sheaf.protocol.internal.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigDocumentTest {
  private static final String FILE =
      """
      # Für den Versand 😀
      types:
        push:
          queue: push
          max_latency: 30s
          tenant: {path: .account}
          batch: {limit: 100, path: .device_ids, dedup: true}
          backoff: {exponent: 1.50}
        export:
          override: {batch: {limit: 20}}
      queues:
        push:
          concurrency: 20
          rate: {jobs: 5, per: 1s}
          per_tenant: {rate: {items: 600, per: 1m, burst: 50}}
          tenants:
            acme.com: {weight: 3, concurrency: 2}
      sources: {}
      """;

  private static List<ConfigEntry> parse(String text) {
    return ConfigDocument.parse(text.getBytes(UTF_8));
  }

  private static String fault(byte[] bytes) {
    return assertThatExceptionOfType(ConfigFault.class)
        .isThrownBy(() -> ConfigDocument.parse(bytes))
        .actual()
        .getMessage();
  }

  private static String fault(String text) {
    return fault(text.getBytes(UTF_8));
  }

  @Test
  void queueEntryBecomesLimits() {
    assertThat(Configuration.of(parse(FILE)).queues())
        .isEqualTo(
            Map.of(
                "push",
                new QueueLimits(
                    new Limit(20, new Rate(5, 1_000, 1, false)),
                    new Limit(0, new Rate(600, 60_000, 50, true)),
                    Map.of("acme.com", new QueueLimits.OfTenant(new Limit(2, null), 3)))));
  }

  @Test
  void fileIsReadAlikeHoweverItWasSaved() {
    List<ConfigEntry> entries = parse(FILE);
    String json = ConfigDocument.toJson(entries).replace("  ", "\t");
    for (String text : List.of(FILE, "---\n" + FILE + "---\n", json)) {
      for (String lineEnd : List.of("\n", "\r\n", "\r")) {
        for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
          byte[] saved =
              ("\uFEFF" + text.replace("\n", lineEnd)).getBytes(Charset.forName(charset));
          assertThat(ConfigDocument.parse(saved)).containsExactlyInAnyOrderElementsOf(entries);
        }
      }
    }
  }

  @Test
  void characterOfTwoUnitsMayLieAnywhere() {
    for (int padding = 1_000; padding < 1_030; padding++) {
      assertThat(parse("#" + "x".repeat(padding) + "\nqueues: {😀: {}}").get(0).name())
          .isEqualTo("😀");
    }
  }

  @Test
  void jsonNeedsNoYamlLibrary() throws Exception {
    URL[] withoutYaml =
        Stream.of(ConfigDocument.class, JsonNode.class, JsonParser.class, JsonProperty.class)
            .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
            .toArray(URL[]::new);
    try (URLClassLoader loader =
        new URLClassLoader(withoutYaml, ClassLoader.getPlatformClassLoader())) {
      Method parse =
          loader.loadClass(ConfigDocument.class.getName()).getMethod("parse", byte[].class);

      assertThat(
              (List<?>)
                  parse.invoke(null, (Object) ConfigDocument.toJson(parse(FILE)).getBytes(UTF_8)))
          .hasSize(3);
      assertThatThrownBy(() -> parse.invoke(null, (Object) FILE.getBytes(UTF_8)))
          .cause()
          .hasMessageContaining("add org.yaml:snakeyaml");
    }
  }

  @Test
  void legacyEncodingIsRefusedWithItsLine() {
    assertThat(fault("queues:\r\n  café: {}".getBytes(StandardCharsets.ISO_8859_1)))
        .isEqualTo("line 2: the text is not valid UTF-8; save the file as UTF-8");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"no", "010", "10", "1.10", "1e3", "0x1F", "true", "off", "12:30", "2030-01-01"})
  void nameStaysTheTextThatItIs(String name) {
    List<ConfigEntry> entries =
        parse(
            """
            types:
              N:
                queue: N
                tenant: N
            queues:
              N:
                tenants:
                  N: {}
            """
                .replace("N", name));

    assertThat(entries).map(ConfigEntry::name).containsExactly(name, name);
    assertThat(entries.get(0).value())
        .isEqualTo(Json.object().put("queue", name).put("tenant", name));
    assertThat(Configuration.of(entries).queue(name).tenants()).containsOnlyKeys(name);
  }

  @Test
  void whatIsPrintedIsReadBackAsItWas() {
    List<ConfigEntry> entries = new ArrayList<>(parse(FILE));
    for (String text :
        List.of(
            "no",
            "010",
            "1e3",
            "null",
            "~",
            "<<",
            "-",
            "---",
            ".",
            "a: b",
            " a #b ",
            "'\"",
            "é😀",
            "a\u2028b\u00a0",
            "\uFEFF",
            "&a",
            "!a",
            "k".repeat(250))) {
      entries.add(
          new ConfigEntry(
              "types", text, Json.object().put("unique_key", text).put("tenant", text + "\n\t\0")));
    }

    assertThat(parse(ConfigDocument.toYaml(entries))).containsExactlyInAnyOrderElementsOf(entries);
    assertThat(parse(ConfigDocument.toJson(entries))).containsExactlyInAnyOrderElementsOf(entries);
    assertThat(parse(ConfigDocument.toYaml(List.of()))).isEmpty();
  }

  /** A slash with a space on each side ends a line. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          queus: {}                                         | line 1: unknown section "queus"; did you mean "queues"?
          queues: /   a: /     concurency: 2                | line 3, in queues.a: unknown field "concurency"; did you mean "concurrency"?
          queues: /   a: {} /   b: {} /   a: {}             | line 4: "a" is repeated; it is also on line 2
          queues: /   a: / \t\tconcurrency: 2               | line 3: YAML allows no tab
          queues: /   a: &x {} /   b: *x                    | line 2: anchors and aliases, such as "&x"
          queues: /   a: /     <<: {concurrency: 2}         | line 3: merging
          queues: /   a: !!set {}                           | line 2: tags, such as "!!set"
          queues: {} / --- / types: {}                      | line 3: a second YAML document
          queues: /   a: /     concurrency:                 | line 3, in queues.a: "concurrency" has no value
          queues: /   a: /   concurrency: 2                 | line 2, in queues.a: the entry has no value
          queues: /   a: /     concurrency: {{ n }}         | line 3: a name must be text
          queues: /   a: /     concurrency: 0               | line 3, in queues.a: concurrency must be a whole number from 1
          queues: /   a: /     rate: 5/s                    | line 3, in queues.a: rate must be written as {jobs: 5, per: 1s}
          queues: /   a: /     rate: /       jobs: 5        | line 3, in queues.a: rate.per is required
          queues: /   a: /     rate: {jobs: 5, /       per: 1} | line 4, in queues.a: rate.per 1 is not a valid duration
          queues: {a: {rate: {jobs: 1, items: 1, per: 1s}}} | rate may have jobs or items, not both
          queues: {a: {rate: {jobs: 1, per: 0}}}            | rate.per must be from 1ms to 31d
          queues: {a: {tenants: { /   b: {}, /   b.c: { /   weight: 0}}}} | line 4, in queues.a: tenants.b.c.weight must be
          types: /   a: /     queue:\u00a0q /     retry_limit: 1 | line 3: a no-break
          types: /   a: /     queue: q\u00a0                 | line 3: a no-break
          types: /   a: /     queue: q /     retry_limit:\u00a01 / queues: {} | line 4: a no-break
          { / // note / "queues": {}}                       | line 2: not valid JSON: a comment
          queues: /   - a                                   | line 1: queues must hold entries by their names
          queues: /   a*: {}                                | line 2, in queues.a*: its name "a*" may not hold
          queues: /   a: /     concurrency: 2 /    rate: {} | line 4: not valid YAML
          queues: /   a: {} /   b / types: {}               | line 3: a name needs a colon
          sources: /   a: {}                                | line 2, in sources.a: topic is required
          types: /   a: /     order_key: k                  | line 3, in types.a: order_key can have no default
          types: /   a: /     unique_key: true              | line 3, in types.a: unique_key must be a string
          types: /   a: /     unique_while: ever            | line 3, in types.a: unique_while must be queued
          types: /   a: /     idempotency_window: 8d        | line 3, in types.a: idempotency_window must be above 0
          types: /   a: /     tenant: {path: account}       | line 3, in types.a: tenant.path "account" is not a path
          types: /   a: /     batch: {path: .a[0]}          | line 3: not valid YAML: expected ',' or '}', but got [; inside
          types: /   a: /     batch: {limit: 2, dedup: yes} | batch.dedup must be true or false, not "yes"
          types: {a: {batch: {limit: 2}, /   unique_key: {}}} | line 2, in types.a: unique_key cannot go with batch
          types: {a: {max_latency: 1s, batch: {limit: 2, max_delay: 2s}}} | batch.max_delay 2s is above max_latency 1s
          types: {a: {override: /   {batch: {path: .a}}}}   | line 2, in types.a: unknown field "override.batch.path"
          types: {a: {override: {backoff: {base_ms: -1}}}}  | override.backoff.base_ms must be
          {"queues": { / "a": { / "concurrency": 0}}}       | line 3, in queues.a: concurrency must be
          {"queues": { / "a": {}, / "a": {}}}               | line 3: "a" is repeated
          {"queues": { / "a": {} / "b": {}}}                | line 3: not valid JSON
          {"queues": {"a": [                                | line 1: not valid JSON: the end of the text
          {} / {}                                           | line 2: more follows
          [a]                                               | line 1: a configuration has sections
          ` # nothing`                                      | the configuration is empty
          """)
  void mistakeIsNamedWithItsLine(String text, String message) {
    assertThat(fault(text.replace(" / ", "\n"))).contains(message);
    assertThat(fault(text.replace(" / ", "\r\n"))).contains(message);
  }

  @Test
  void everyDamagedFileIsReadOrNamesALine() {
    for (String file : List.of(FILE, ConfigDocument.toJson(parse(FILE)).replace("  ", ""))) {
      for (int at = 0; at < file.length(); at++) {
        for (String other : List.of("", "\t", "\"", "[", "}", "\n", "\\", "%", "\0", ": ")) {
          try {
            parse(file.substring(0, at) + other + file.substring(at + 1));
          } catch (ConfigFault fault) {
            assertThat(fault.line()).as(fault.getMessage()).isPositive();
            assertThat(fault.getMessage()).hasLineCount(1);
          }
        }
      }
    }
  }

  @Test
  void limitsAreHeld() {
    String most = "queues:\n" + lines(ConfigDocument.ENTRIES, "  q%d: {}\n");
    assertThat(parse(most)).hasSize(10_000);
    assertThat(fault(most + "  more: {}")).startsWith("line 10002: there are too many entries");
    assertThat(fault("queues:\n a:\n  tenants:\n" + lines(4_000, "   t%d: {weight: 2}\n")))
        .startsWith("line 2, in queues.a: the entry has")
        .contains("64 KB");
    assertThat(parse("{}" + " ".repeat(ConfigDocument.DOCUMENT_BYTES - 2))).isEmpty();
    assertThat(fault("{}" + " ".repeat(ConfigDocument.DOCUMENT_BYTES - 1))).contains("4 MB");
    assertThat(fault("a: " + "x".repeat(200_000))).startsWith("line 1: a line of YAML may have");
    assertThat(fault("[".repeat(100_000))).contains("nested more than");
  }

  @Test
  void pathIsCheckedWithoutBuildingAPayloadThatHasIt() {
    assertThat(parse("types: {a: {batch: {limit: 1, path: '.[999999][999999][999999]'}}}"))
        .hasSize(1);
  }

  @Test
  void oneEntryIsReadByItself() {
    assertThat(ConfigDocument.parseEntry("queues", "no", "concurrency: 2".getBytes(UTF_8)))
        .isEqualTo(parse("queues: {no: {concurrency: 2}}").get(0));
    assertThatThrownBy(
            () -> ConfigDocument.parseEntry("queues", "a", "{\"rate\":{}}".getBytes(UTF_8)))
        .isInstanceOfSatisfying(
            ConfigFault.class, fault -> assertThat(fault.field()).isEqualTo("queues.a.rate"));
  }

  @Test
  void storedEntryThatCannotBeReadIsSkippedAndNamed() {
    List<ConfigEntry> stored = new ArrayList<>(parse(FILE));
    stored.add(new ConfigEntry("queues", "later", Json.read("{\"colour\":1}")));
    stored.add(new ConfigEntry("types", "odd", Json.read("7")));
    stored.add(new ConfigEntry("schedules", "nightly", Json.object()));

    Configuration configuration = Configuration.of(stored);

    assertThat(configuration.queues()).containsOnlyKeys("push");
    assertThat(configuration.type("odd")).isNull();
    assertThat(configuration.entries()).isEqualTo(stored);
    assertThat(configuration.problems())
        .map(Configuration.Problem::name)
        .containsExactly("later", "odd", "nightly");
    assertThat(configuration.problems().get(0).cause()).contains("unknown field \"colour\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          true  | queue: a                        | queue: b
          true  | queue: a                        | queue: a, override: {queue: a}
          true  | retry_limit: 1                  | tenant: {path: .a}
          true  | unique_key: {}                  | unique_key: {only: [.a]}
          true  | retry_limit: 1                  | batch: {limit: 1}
          true  | batch: {limit: 1}               | batch: {limit: 1, path: .a}
          true  | batch: {limit: 1}               | batch: {limit: 1, key: k}
          false | batch: {limit: 1}               | batch: {limit: 2, path: ., max_delay: 1s}
          false | max_latency: 1s                 | queue: default, override: {batch: {limit: 2}}
          false | queue: a, override: {queue: c}  | queue: b, override: {queue: c}
          """)
  void onlyAnotherQueueTenantOrKeyRegroupsAType(boolean regrouped, String one, String other) {
    Configuration before = Configuration.of(parse("types: {t: {" + one + "}}"));
    Configuration after = Configuration.of(parse("types: {t: {" + other + "}, u: {}}"));

    assertThat(Configuration.regroupedTypes(before, after))
        .isEqualTo(Configuration.regroupedTypes(after, before))
        .isEqualTo(regrouped ? List.of("t") : List.of());
  }

  private static String lines(int count, String format) {
    return IntStream.range(0, count).mapToObj(format::formatted).collect(Collectors.joining());
  }
}
