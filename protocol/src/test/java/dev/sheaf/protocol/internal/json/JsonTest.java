package dev.sheaf.protocol.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.DecimalNode;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonTest {
  /** Every combination of a sign, digits, a fraction and an exponent. */
  private static List<String> numbers() {
    List<String> numbers = new ArrayList<>();
    for (String whole : List.of("0", "-0", "1", "-1", "10", "123456789012345678901234567890")) {
      for (String fraction :
          List.of("", ".0", ".10", ".000001", ".0000010", ".0000001", ".00000012", ".0000000")) {
        for (String exponent : List.of("", "e0", "e2", "E2", "E+2", "e-06", "E-7", "e400")) {
          numbers.add(whole + fraction + exponent);
        }
      }
    }
    return numbers;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {'a':1}                     | a single quote is not expected after `{`
          {a:1}                       | 'a' without double quotes is not expected after `{`
          [1,]                        | ']' is not expected after `[1,`
          [NaN,1]                     | 'NaN' is not expected after `[`
          [-Infinity]                 | '-Infinity' is not expected after `[`
          [True]                      | 'True' is not expected after `[`
          [+1]                        | '+1' is not expected after `[`
          [1 // one                   | a comment is not expected after `[1`
          ["é",“b”]                   | U+201C LEFT DOUBLE QUOTATION MARK is not expected after `["é",`
          ["C:\\Users"]               | 'Users' is not expected after `["C:\\`
          {"a":                       | the end of the text is not expected after `{"a":`
          title                       | 'title' is not expected at the start
          {"a":1,"a":2}               | field "a" is repeated
          [{"a":1,"a":{"b":2}}]       | field "a" is repeated
          {"x":{"a":1,"b":2,"a":[3]}} | field "a" is repeated
          {} {}                       | more follows the first value
          ~~                          | it is empty
          [1e99999999999]             | a number or a name is too long
          """)
  void faultNamesItsCauseAndPlace(String text, String message) {
    byte[] padded = ("xx" + text + "xx").getBytes(StandardCharsets.UTF_8);
    assertThatThrownBy(() -> Json.parse(padded, 2, padded.length - 4)).hasMessage(message);
  }

  @Test
  void nestingIsToldFromLength() {
    assertThatThrownBy(() -> Json.read("[".repeat(2_000)))
        .hasRootCauseMessage("it is nested too deeply");
    assertThatThrownBy(() -> Json.read("[" + "1".repeat(3_000) + "]"))
        .hasRootCauseMessage("a number or a name is too long");
  }

  @Test
  void aNumberIsWrittenAsItWasReadByAnyMapper() throws Exception {
    ObjectMapper users = new ObjectMapper();
    for (String number : numbers()) {
      assertThat(Json.read(number).asText()).isEqualTo(number);
      for (String text : List.of(number, "[#,{\"a\":#,\"b\":[#]},#]".replace("#", number))) {
        JsonNode tree = Json.read(text);
        assertThat(
                List.of(
                    Json.text(tree), tree.deepCopy().toString(), users.writeValueAsString(tree)))
            .containsOnly(text);
      }
    }
  }

  @Test
  void spellingChangesNoValue() {
    for (String number : numbers()) {
      JsonNode node = Json.read(number);
      BigDecimal value = new BigDecimal(number);
      JsonNode plain = DecimalNode.valueOf(value);
      assertThat(node.decimalValue()).isEqualTo(value).hasToString(value.toString());
      assertThat(Double.valueOf(node.doubleValue())).isEqualTo(Double.valueOf(number));
      assertThat(Json.text(Json.respelt(node))).isEqualTo(value.toString());
      assertThat(JsonOrder.compare(node, plain)).isZero();
      if (!node.isIntegralNumber()) {
        assertThat(node.equals(plain) && plain.equals(node)).as(number).isTrue();
        assertThat(node.hashCode()).isEqualTo(plain.hashCode());
      }
    }
  }
}
