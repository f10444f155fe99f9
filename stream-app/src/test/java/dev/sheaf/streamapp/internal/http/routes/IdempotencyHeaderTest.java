package dev.sheaf.streamapp.internal.http.routes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sheaf.protocol.internal.enqueue.Idempotency;
import dev.sheaf.protocol.internal.enqueue.Refusal;
import dev.sheaf.protocol.internal.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdempotencyHeaderTest {
  private final IdempotencyHeader header = IdempotencyHeader.parse(List.of("k"));

  @ParameterizedTest
  @CsvSource({"a b, a b", "\"a b\", a b", "\"a\\\"\\\\\", a\"\\", "a\"b, a\"b"})
  void takesTheBareAndTheQuotedForm(String value, String key) {
    assertThat(IdempotencyHeader.parse(List.of(value)).key()).isEqualTo(key);
  }

  @ParameterizedTest
  @CsvSource({
    "'', empty",
    "\"\", empty",
    "\"a, quoted",
    "\"a\\b\", quoted",
    "é, ASCII",
    "a|b, repeated"
  })
  void refusesWhatIsInDoubt(String values, String cause) {
    assertThatThrownBy(() -> IdempotencyHeader.parse(List.of(values.split("\\|"))))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll(IdempotencyHeader.NAME, cause);
  }

  @Test
  void ownKeyMustAgreeInOneEnqueueAndWinsInBulk() {
    assertThat(header.addTo(keyed("k"))).isEqualTo(keyed("k"));
    assertThatThrownBy(() -> header.addTo(keyed("other"))).hasMessageContaining("differs");
    assertThat(header.addTo(keyed("other"), 3)).isEqualTo(keyed("other"));
  }

  @Test
  void partsOfOneListInBulkNeverGetAnotherEnqueuesKey() {
    List<String> keys = new ArrayList<>();
    for (int index = 0; index < 3; index++) {
      String key = header.addTo(Json.object(), index).get(Idempotency.KEY).asText();
      IntStream.range(0, 3).forEach(part -> keys.add(Idempotency.partKey(key, part)));
    }
    assertThat(keys).hasSize(9).doesNotHaveDuplicates();
  }

  private static JsonNode keyed(String key) {
    return Json.object().put(Idempotency.KEY, key);
  }
}
