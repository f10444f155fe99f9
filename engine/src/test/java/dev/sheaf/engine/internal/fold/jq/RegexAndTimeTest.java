package dev.sheaf.engine.internal.fold.jq;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Where regular expressions and times refuse, or depart from jq on purpose. */
class RegexAndTimeTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      test("(") => missing closing )
      test("a(?=b)") => cannot look ahead or behind
      gsub("(?<!a)b"; "") => cannot look ahead or behind
      sub("(a)\\\\1"; ""; "g") => no back-reference
      split("a"; "l") => is not made of the flags
      [splits("((a{99}){99}){99}")] => too large
      scan("( a{9 9} ){9 9}"; "x") => too large
      test("( ?i)[a-\\\\x{ffff}]"; "x") => U+1C80
      """)
  void regexThatIsWrittenOutIsCheckedWhenItIsCompiled(String source, String message) {
    assertThatThrownBy(() -> JqProgram.compile(source)).hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = " => ",
      quoteCharacter = '`',
      textBlock =
          """
      "a(b" | split("(") => ["a","b"]
      def test(f): f; test("(") => "("
      "a" * 5000 + "!" | test("^(a+)+$") => false
      "a\\n" | test("a$") => false
      "aé" | [scan("\\\\b\\\\w")] => ["a","é"]
      "+,-a" | [scan("[+-\\\\w]")] => ["+","-","a"]
      "!#-a" | [scan("[!-[:word:]]")] => ["!","-","a"]
      "é" | [match(""; "g").offset] => [0,1]
      "2024-01-02T03:04:05+02:00" | strptime("%FT%T%z") | mktime | todate => "2024-01-02T01:04:05Z"
      "2024-01-01 00:30 -0530" | strptime("%F %R %z") | todate => "2024-01-01T06:00:00Z"
      "2024-01-02T03:04:05.678+02:00" | fromdate | todate => "2024-01-02T01:04:05Z"
      "10:00 CET" | try strptime("%R %Z") catch "refused" => "refused"
      """)
  void gives(String source, String output) throws JqException {
    assertThat(Cases.run(source)).isEqualTo(output);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"a\" * 1001", "\"(a{99}){99}\" + \"\"", "\"(a)\" * 51"})
  void tryCannotCatchALimitOfRegexes(String regex) {
    assertThatThrownBy(() -> Cases.run("\"a\" | try test(" + regex + ") catch 0"))
        .hasMessageContaining("regular expression");
  }

  @Test
  void regexPaysForTheTextThatItReads() throws JqException {
    assertThat(Cases.run("\"a\" * 1e6 | test(\"a\")")).isEqualTo("true");
    assertThatThrownBy(() -> Cases.run("\"a\" * 1e6 | test(\"(a?){50}b\")"))
        .hasMessageContaining("500,000 steps");
  }

  @Test
  void anyRegexGivesAnAnswerOrARefusal() {
    String[] pieces =
        ("( ) ( ) (?: (?i) (?<n> [ ] [^ - - | * + ? { } {30} {2,40} {,3} , 9 ^ $ . a é 😀 # \\ \\w \\W \\S \\d \\b"
                + " \\pL \\x{ffff} \\x{1c80} \\x [:alpha:] [:^word:] :")
            .split(" ");
    Random random = new Random(1);
    int answers = 0;
    for (int i = 0; i < Integer.getInteger("sheaf.regexes", 2_000); i++) {
      String regex =
          random
              .ints(1 + random.nextInt(9), 0, pieces.length + 1)
              .mapToObj(index -> index == pieces.length ? " " : pieces[index])
              .collect(Collectors.joining());
      JsonNode flags = TextNode.valueOf(List.of("g", "gi", "gx", "gixn").get(i % 4));
      try {
        JqProgram.compile("\"aé😀 9-\\u1c80a\" | [match($existing; $new)]")
            .run(TextNode.valueOf(regex), flags, Cases.fullBudget());
        answers++;
      } catch (JqException e) {
        assertThat(e).as(regex).hasMessageContaining("regular expression");
      } catch (RuntimeException e) {
        throw new AssertionError(regex + " with " + flags, e);
      }
    }
    assertThat(answers).isGreaterThan(200);
  }
}
