package dev.sheaf.engine.internal.fold.jq;

import static dev.sheaf.engine.internal.fold.jq.Cases.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.json.Json;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JqProgramTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      $existing == $new => false
      $existing < $new => true
      $new == 1541815603606036481.0 => true
      [$new, $existing, $new] | unique | length => 2
      [$new, $existing] | sort[0] == $existing => true
      [$new, $existing] | group_by(.) | length => 2
      [$new, $existing] | min => 1541815603606036480
      [$new, $existing] | max => 1541815603606036481
      [$existing, $new] | index($new) => 1
      [$existing] | contains([$new]) => false
      [$existing, $new] - [$new] => [1541815603606036480]
      $existing | IN($new) => false
      $new - $existing => 1
      $new + 1 => 1541815603606036482
      -$new | abs | floor => 1541815603606036481
      $new % 10 => 1
      $new * 100 > $new => true
      -9223372036854775807 - 9 < 0 => true
      (-9223372036854775807 - 1) / -1 => 9223372036854775808
      """)
  void neighbouringIdsStayApartAndIntegersNeverWrap(String source, String expected)
      throws JqException {
    assertThat(run(source, "1541815603606036480", "1541815603606036481")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      [1.10, 123456789012345678901234567890] => [1.10,123456789012345678901234567890]
      [nan, {a: -infinite}] => [null,{"a":-1.7976931348623157E+308}]
      1e999999999 + 1 => 1.7976931348623157E+308
      {a: (1) + 2} => {"a":3}
      {a: [7]} | .a.[0] => 7
      1 as $end | [if false then 1 elif false then 2 end, $end] => [null,1]
      [label $a | try (1, break $a) catch 2] => [1]
      [1, 2, 3, 4] | (.[] | select(. < 4)) |= empty => [4]
      {a: 1} | .a |= (2, error("x")) => {"a":2}
      [skip(1; 1, 2), ("true" | toboolean), ("_a_" | trimstr("_"))] => [2,true,"a"]
      " a " | [ltrim, rtrim] => ["a "," a"]
      1 # a comment => 1
      0 | until(. >= 5000; . + 1) => 5000
      def sum: if . == 0 then 0 else . + (. - 1 | sum) end; 20 | sum => 210
      [[1, [2]], 3] | [path(recurse(.[]?))] == [path(..)] => true
      """)
  void givesPlainJson(String source, String expected) throws JqException {
    assertThat(run(source)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "map(tostring)",
        "tojson",
        "join(\",\")",
        "@csv",
        "@sh",
        "map(\"\\(.)\")",
        "map(. + 1)",
        "map(pow(.; -1))",
        "map(. == 0)",
        "unique | length",
        "map(-.)"
      })
  void whatIsComputedFromANumberDoesNotDependOnItsSpelling(String filter) throws JqException {
    assertThat(run("$new | " + filter, "null", "[-0,-0.0,1e-06,1e2,0.0000001]"))
        .isEqualTo(run("$new | " + filter, "null", "[0,0.0,0.000001,1E+2,1E-7]"));
  }

  @Test
  void untouchedNumbersPassThrough() throws JqException {
    String numbers = "1.10,-0,-0.0,1e-06,18446744073709551615,1E+999999999," + "7".repeat(1000);
    assertThat(run("$existing + $new", "[" + numbers + "]", "[0.50]"))
        .isEqualTo("[" + numbers + ",0.50]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "\"\\ud83d\", \"\\ud83dx\\ude00\"",
        "{\"😀\": 1}",
        "\"\\u0000😀\"",
        "reduce range(99) as $i (1; [.])",
        "{(\"k\" * 1e6 | .[2:]): 1}"
      })
  void resultsSurviveWritingAndReading(String items) throws JqException {
    JsonNode result =
        JqProgram.compile("[" + items + "]")
            .run(MeteredValues.NULL, MeteredValues.NULL, Cases.fullBudget());
    assertThat(Json.read(Json.bytes(result))).isEqualTo(result);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      if true then 1 else lenght end => lenght/0 is not defined
      map(.; .) => map/2 is not defined
      def unused: $old; 1 => $old is not defined
      {$old} => $old is not defined
      (1 as $x | 2), $x => $x is not defined
      (def f: 1; 2), f => f/0 is not defined
      break $out => has no label
      $ENV => $ENV is not defined
      now => may depend only on $existing and $new
      input => may depend only on $existing and $new
      @nope => @nope/0 is not defined
      import "a" as a; 1 => modules
      $existing | ] => unexpected "]" at line 1, column 13
      $existing | (.a => ends too early
      (1)) => unexpected ")" at line 1, column 4
      1 as $x => ends too early
      1 ^ 2 => unexpected character at line 1, column 3
      1e9999999999 => too long or too large
      """)
  void compilingNamesTheMistake(String source, String message) {
    assertThatThrownBy(() -> JqProgram.compile(source))
        .isInstanceOf(JqException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      empty => no output
      try 1 | error("outside") => outside
      {"\\ud83d": 1} => half of a surrogate pair
      range(1e12) => more than one output
      [] + 1 => array and number (1) cannot be added
      $existing.a += 1 => as in $existing | .a += 1
      error({a: 1}) => {"a":1}
      try last(range(1e12)) catch 1 => 500,000 steps
      def f: try f catch 1; f => recurses too deeply
      try ("x" * 1e9) catch 1 => 2,000,000 characters
      "x" * 1e6 | [., ., .] => 2,000,000 bytes
      reduce range(101) as $i (1; [.]) => nested more than 100
      """)
  void runningNamesTheMistakeOrTheLimit(String source, String message) throws JqException {
    JqProgram program = JqProgram.compile(source);
    assertThatThrownBy(
            () -> program.run(MeteredValues.NULL, MeteredValues.NULL, Cases.fullBudget()))
        .isInstanceOf(JqException.class)
        .hasMessageContaining(message);
  }

  @Test
  void sourceIsLimitedInLengthAndDepth() throws JqException {
    assertThat(run("\"" + "😀".repeat(2046) + "\"")).contains("😀");
    assertThatThrownBy(() -> run("1" + " ".repeat(2048))).hasMessageContaining("2,048");
    assertThatThrownBy(() -> run("[".repeat(1000) + "]".repeat(1000)))
        .hasMessageContaining("nested more than 100");
    assertThatThrownBy(() -> run("-".repeat(2000) + "1")).hasMessageContaining("chains more than");
    assertThatThrownBy(() -> run(".|".repeat(1000) + "1")).hasMessageContaining("chains more than");
  }

  @Test
  void longFlatExpressionsAreNotTooDeep() throws JqException {
    assertThat(run("{n: 0}" + " | .n |= . + 1".repeat(50))).isEqualTo("{\"n\":50}");
    List<String> members =
        IntStream.range(0, 30).mapToObj(i -> "k" + i + ": ($existing.n + $new.n)").toList();
    assertThat(run("{" + String.join(", ", members) + "} | add", "{\"n\":1}", "{\"n\":2}"))
        .isEqualTo("90");
  }

  @Test
  void messagesAreOneShortLine() {
    assertThatThrownBy(() -> run("error(\"a\\nb\\u2028\" * 1e4)"))
        .satisfies(e -> assertThat(e.getMessage()).startsWith("a b a b").hasSizeLessThan(310));
  }

  @Test
  void runsShareOneBudget() throws JqException {
    JqProgram endless = JqProgram.compile("last(range(1e12))");
    JqProgram small = JqProgram.compile("[range(100)] | add");
    JqBudget budget = new JqBudget(700_000);
    small.run(MeteredValues.NULL, MeteredValues.NULL, budget);
    long cost = 700_000 - budget.remaining();
    assertThat(cost).isBetween(100L, 1000L);

    assertThatThrownBy(() -> endless.run(MeteredValues.NULL, MeteredValues.NULL, budget))
        .hasMessageContaining("one run");
    assertThat(budget.remaining()).isEqualTo(200_000 - cost);
    small.run(MeteredValues.NULL, MeteredValues.NULL, budget);
    assertThat(budget.remaining()).isEqualTo(200_000 - 2 * cost);

    assertThatThrownBy(() -> endless.run(MeteredValues.NULL, MeteredValues.NULL, budget))
        .hasMessageContaining("shared budget");
    assertThat(budget.remaining()).isZero();
    assertThatThrownBy(() -> small.run(MeteredValues.NULL, MeteredValues.NULL, budget))
        .hasMessageContaining("shared budget");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      textBlock =
          """
      . + $new => 10001
      . + $new | unique => 10001
      . + $new | sort => 10001
      . + $new | unique_by(.id) => 10001
      . + $new | sort_by(.user) => 10001
      . + $new | sort_by(.kind, .id) => 10001
      . + $new | group_by(.kind) | map({kind: .[0].kind, n: (map(.n) | add)}) => 7
      . + $new | group_by(.id) | map(last) => 10001
      . + ($new - .) => 10001
      map(.user) + [$new[].user] | unique => 10001
      .[].n += 1 => 10000
      map(select(.id != $new[0].id)) => 10000
      del(.[] | select(.kind == 9)) => 10000
      INDEX(.id) * ($new | INDEX(.id)) => 10001
      INDEX(.id) | with_entries(select(.value.n > 0)) => 10000
      [tojson | length] => 1
      """)
  void ordinaryFoldsFitTheBudgetOnTenThousandItems(String fold, int size) throws JqException {
    List<JsonNode> items = new ArrayList<>();
    for (int i = 0; i <= 10_000; i++) {
      items.add(
          Json.object()
              .put("id", 1541815603606036480L + i)
              .put("user", "user-" + i)
              .put("kind", i % 7)
              .put("n", new BigDecimal("1.5")));
    }
    Collections.shuffle(items, new Random(1));
    JsonNode existing = Json.array().addAll(items.subList(1, items.size()));
    assertThat(Json.bytes(existing).length).isGreaterThan(500_000);

    JsonNode folded =
        JqProgram.compile("$existing | " + fold)
            .run(existing, Json.array().add(items.get(0)), Cases.fullBudget());

    assertThat(folded.size()).isEqualTo(size);
  }

  @Test
  void scrambledSourceGivesAResultOrAJqException() {
    List<String> sources =
        Cases.lines("jq-language.jsonl").stream()
            .map(line -> Json.read(line).get("expr").asText())
            .toList();
    Random random = new Random(1);
    int results = 0;
    for (int i = 0; i < 10_000; i++) {
      String a = sources.get(random.nextInt(sources.size()));
      String b = sources.get(random.nextInt(sources.size()));
      int cut = random.nextInt(a.length());
      int from = random.nextInt(b.length());
      String source =
          a.substring(0, cut)
              + b.substring(from, Math.min(b.length(), from + random.nextInt(6)))
              + a.substring(Math.min(a.length(), cut + random.nextInt(4)));
      try {
        results +=
            JqProgram.compile(source)
                .outputs(MeteredValues.NULL, MeteredValues.NULL, new JqBudget(5000), 100)
                .size();
      } catch (JqException e) {
        assertThat(e.getMessage()).as(source).isNotBlank();
      } catch (RuntimeException e) {
        throw new AssertionError(source, e);
      }
    }
    assertThat(results).isGreaterThan(1000);
  }
}
