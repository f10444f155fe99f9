package dev.sheaf.protocol.internal.enqueue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.protocol.internal.json.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceparentTest {
  private static final String IDS = "fbf92f3577b34da6a3ce929d0e0e4736-80f067aa0ba902b7";

  @ParameterizedTest
  @ValueSource(strings = {"00-" + IDS + "-00", "00-" + IDS + "-01", "00-" + IDS + "-ff"})
  void contextIsShownAsItWasSent(String text) {
    assertThat(parse(text).traceparent()).hasToString(text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"01-" + IDS + "-01", "cc-" + IDS + "-01-what-follows"})
  void laterVersionIsReadAsFarAsItIsKnown(String text) {
    assertThat(parse(text).traceparent()).hasToString("00-" + IDS + "-01");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "00-" + IDS,
        "ff-" + IDS + "-01",
        "00-" + IDS + "-01-more",
        "01-" + IDS + "-01.more",
        "00-" + IDS + "-0G",
        "00-" + IDS + "-+1",
        "00_" + IDS + "-01",
        "00-FBF92F3577B34DA6A3CE929D0E0E4736-80f067aa0ba902b7-01",
        "00-00000000000000000000000000000000-80f067aa0ba902b7-01",
        "00-fbf92f3577b34da6a3ce929d0e0e4736-0000000000000000-01"
      })
  void malformedFieldIsRefusedAndMalformedHeaderIgnored(String text) {
    assertThatThrownBy(() -> parse(text))
        .isInstanceOfSatisfying(Refusal.class, e -> assertThat(e.field()).isEqualTo("traceparent"))
        .hasMessageContaining("W3C trace context");
    assertThat(Traceparent.ofHeader(text)).isNull();
  }

  @Test
  void headerMayHaveSpaceAroundIt() {
    assertThat(Traceparent.ofHeader(" 00-" + IDS + "-01\t")).hasToString("00-" + IDS + "-01");
  }

  private static ValidEnqueue parse(String context) {
    return EnqueueParser.parse(
        Json.object().put("type", "t").put("payload", 1).put("traceparent", context), 1);
  }
}
