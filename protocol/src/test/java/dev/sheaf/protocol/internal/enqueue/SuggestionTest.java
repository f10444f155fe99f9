package dev.sheaf.protocol.internal.enqueue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionTest {
  private static final List<String> KNOWN =
      List.of(
          "id",
          "type",
          "queue",
          "run_at",
          "ready_at",
          "max_latency",
          "unique_key",
          "unique_while",
          "base_ms");

  @ParameterizedTest
  @CsvSource({
    "tpye,type",
    "typ,type",
    "Type,type",
    "ids,id",
    "qeueu,queue",
    "queue_name,queue",
    "runAt,run_at",
    "RUN-AT,run_at",
    "max_latancy,max_latency",
    "maxLatencyMs,max_latency",
    "base,base_ms"
  })
  void aNearMissIsSuggested(String written, String meant) {
    assertThat(Suggestion.of(written, KNOWN, "fields", name -> name))
        .isEqualTo("did you mean " + meant + "?");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "metadata",
        "time",
        "query",
        "created_at",
        "run_in",
        "unique",
        "ip",
        "",
        "_",
        "名前"
      })
  void otherwiseWhatExistsIsListed(String written) {
    assertThat(Suggestion.of(written, KNOWN, "fields", name -> name))
        .isEqualTo("the fields are " + String.join(", ", KNOWN));
  }
}
