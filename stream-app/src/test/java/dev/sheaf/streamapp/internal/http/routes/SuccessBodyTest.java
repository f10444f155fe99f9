package dev.sheaf.streamapp.internal.http.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.protocol.internal.json.Json;
import dev.sheaf.protocol.internal.wire.Command;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SuccessBodyTest {
  @Test
  void entriesWithAndWithoutTokensCountOnceEach() {
    assertThat(parse("{'ids':['a','a'],'jobs':[{'id':'b','token':'7'},{'id':'b','token':7}]}"))
        .containsExactly(
            new SuccessBody("b", 7), new SuccessBody("a", Command.Finish.CURRENT_LEASE));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{} | ids must be an array",
        "{'ids':[{'id':'a','token':'1'}]} | tokens go in jobs",
        "{'jobs':{}} | jobs must be an array",
        "{'jobs':['a']} | jobs[0] must be a JSON object",
        "{'jobs':[{'token':'1'}]} | jobs[0].id is required",
        "{'jobs':[{'id':'a','token':'1'},{'id':'b','token':null}]} | jobs[1].token is required",
        "{'jobs':[{'id':'a','token':'0'}]} | jobs[0].token must be"
      })
  void doubtfulBodyIsRefused(String body, String cause) {
    assertThatThrownBy(() -> parse(body)).hasMessageContaining(cause);
  }

  @Test
  void limitIsForBothListsTogether() {
    String ids = "{'ids':[" + "'a',".repeat(9_999) + "'a']";
    assertThat(parse(ids + "}")).hasSize(1);
    assertThatThrownBy(() -> parse(ids + ",'jobs':[{'id':'b','token':'1'}]}"))
        .hasMessageContaining("10001 ids");
  }

  private static List<SuccessBody> parse(String body) {
    return SuccessBody.parseAll(Json.read(body.replace('\'', '"')));
  }
}
