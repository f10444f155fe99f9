package dev.sheaf.protocol.internal.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.DecimalNode;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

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
